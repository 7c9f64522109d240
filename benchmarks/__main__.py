"""Lists the benchmarks by what they measure. One is a module whose docstring gives the command that runs it."""

import ast
from pathlib import Path

GROUPS = {
    "judges": "How often the judges and the reader are right",
    "statistics": "Whether intervals, gates and monitors keep their error rates",
    "speed": "Time and memory",
    "peers": "Speed and cost beside other tools",
    "faults": "Crashes, outages and bad input",
    "integrations": "Working with other software",
}


def benchmarks_in(group):
    """Each one's module, and the first line of its docstring."""
    for path in sorted(Path(__file__).with_name(group).glob("*.py")):
        module, docstring = f"benchmarks.{group}.{path.stem}", ast.get_docstring(ast.parse(path.read_text())) or ""
        if f"python -m {module}" in docstring:
            yield module, docstring.splitlines()[0]


def main():
    print("Run one as `python -m NAME`. Its file's docstring gives its arguments.")
    for group, title in GROUPS.items():
        print(f"\n{title}")
        for module, summary in benchmarks_in(group):
            print(f"  {module}\n      {summary}")


if __name__ == "__main__":
    main()
