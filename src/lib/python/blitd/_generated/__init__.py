"""Generated from blitd.xml by protocol/generate_python.py."""
