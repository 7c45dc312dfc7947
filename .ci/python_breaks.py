"""Print the changes to lsdsim's public names that would break a program. The arguments are the old and the new source folder."""

import sys

import griffe

old, new = (
    griffe.load("lsdsim", search_paths=[folder], resolve_aliases=True, try_relative_path=False) for folder in sys.argv[1:]
)
for breakage in griffe.find_breaking_changes(old, new):
    print(breakage.explain())
