"""What newsdial talk needs of the terminal: launching, printing and keys."""
