"""Checks everything that a conversation needs, and names the remedy for each fault."""

from argparse import ArgumentParser, Namespace

from newsdial.cli.options import add_home_option, add_model_option, add_news_options, add_plain_option
from newsdial.language import phrase
from newsdial.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    add_news_options(parser)
    add_home_option(parser)
    add_model_option(parser)
    add_plain_option(parser)


def run(args: Namespace) -> int:
    from newsdial.cli.checks import findings
    from newsdial.voice.output_only import say_if_possible

    faults = []
    for finding in findings(args):
        print(printable(f"{finding.part}: {finding.verdict}. {finding.text}"), flush=True)
        if finding.verdict == "fault":
            faults.append(finding)
    parts = ", ".join(dict.fromkeys(fault.part.lower() for fault in faults))
    conclusion = phrase("doctor.faults", parts=parts) if faults else phrase("doctor.fine")
    print(conclusion, flush=True)
    if not args.plain:  # a screen reader has read it out already
        say_if_possible(args.home, "\n".join([conclusion, *(fault.text for fault in faults)]))
    return int(bool(faults))
