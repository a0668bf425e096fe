"""Prints how many cases of a JUnit report passed and how many did not. A skip does not pass."""

import sys
from xml.etree import ElementTree


def main(report: str) -> None:
    passed = failed = 0
    for case in ElementTree.parse(report).iter("testcase"):
        verdicts = [child.tag for child in case if child.tag in ("failure", "error", "skipped")]
        if verdicts:
            print(f"{verdicts[0]}: {case.get('classname')} {case.get('name')}", file=sys.stderr)
            failed += 1
        else:
            passed += 1
    print(passed, failed)


if __name__ == "__main__":
    main(sys.argv[1])
