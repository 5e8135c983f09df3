"""The templates in grammars/, and sampling sentences from them."""
