"""Print the changes to lsdsim's public names that would break a program. The arguments are the old and the new source folder."""

import sys

import griffe

old, new = (
    griffe.load("lsdsim", search_paths=[folder], resolve_aliases=True, try_relative_path=False) for folder in sys.argv[1:]
)
# Only a Sim makes objects of these classes, so their constructors are not promised. Nor is how an attribute is computed.
made_by_sim = tuple(f".{name}.__init__" for name in ("Axis", "Button", "Command", "Event", "Objects"))
for breakage in griffe.find_breaking_changes(old, new):
    if breakage.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE and not breakage.obj.path.endswith(made_by_sim):
        print(breakage.explain())
