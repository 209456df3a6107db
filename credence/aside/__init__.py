"""Running heavy requests beside the web server, in processes that give way to it.

Python runs one thread at a time, so a thread that reads a large file would slow every cast.
"""
