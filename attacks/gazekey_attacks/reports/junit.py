"""One JUnit test for each gate."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from gazekey.common.text import printable
from gazekey_attacks.reports.tables import provenance


def junit(report: Mapping[str, Any]) -> bytes:
    """XML cannot hold control characters even escaped, so they are spelled out."""
    name, gates = printable(report["name"]), report["gates"]
    failures = sum(not gate["passed"] for gate in gates)
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", name=name, tests=str(len(gates)), failures=str(failures), errors="0"
    )
    for gate in gates:
        test = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(gate["name"]))
        told = printable(f"Wanted: {gate['wanted']}. Found: {gate['found']}. {provenance(report)}")
        if gate.get("unproven"):
            told = f"Unproven. {told}"
        if not gate["passed"]:
            ElementTree.SubElement(test, "failure", message=told)
        ElementTree.SubElement(test, "system-out").text = told
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))
