"""Reading a style guide written as prose: its rules, and the detectors that their words give."""
