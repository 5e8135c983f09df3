"""The parts of the understanding benchmark."""
