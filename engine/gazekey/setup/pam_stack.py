"""Adds gazekey's lines to a `system-auth` file or an authselect template, and takes them out again."""

import itertools
import re
from typing import NamedTuple

from gazekey.common.errors import GazekeyError
from gazekey.common.pam_names import SCREENS
from gazekey.setup.pam_files import MODULE, SECOND_FACTOR_GROUP, Mode

AUTH_LINE = re.compile(r"\s*-?auth\s+(\[[^]]*]|\S+)\s+(\S+)", re.IGNORECASE)
CONDITION = re.compile(r"\{(include|exclude) if ([^}]*)}")  # authselect's
JUMP = re.compile(r"(?<==)\d+")
BEGIN, END = "# gazekey begins, in place of: ", "# gazekey ends"
BLOCK = re.compile(rf"^{BEGIN}([^\n]*)\n.*?^{END}$", re.MULTILINE | re.DOTALL)
CONFIRM = f"auth optional {MODULE} confirm"
BY_HAND = "PAM was left as it is. Add the lines by hand, as pam_gazekey(8) shows."


class Rule(NamedTuple):
    row: int
    control: str
    module: str
    condition: tuple[str, bool] | None  # the line is there only while that expression has this value


def without_gaze(text: str) -> str:
    return BLOCK.sub(r"\1", text)


def with_gaze(text: str, mode: Mode) -> str:
    lines = without_gaze(text).split("\n")
    rules = _rules(lines)
    passwords = [rule for rule in rules if rule.module == "pam_unix.so"]
    is_plain = not any(line.endswith("\\") or MODULE in line.partition("#")[0] for line in lines)
    if not is_plain or len(passwords) != 1 or passwords[0].condition:
        raise GazekeyError(f"gazekey does not know this kind of PAM stack. {BY_HAND}")
    if mode is Mode.FIRST_FACTOR:
        blocks = _in_place_of_password(lines, rules, passwords[0])
    else:
        blocks = _besides_password(lines, rules, mode)
    for row, block in blocks.items():
        lines[row] = "\n".join([BEGIN + lines[row], *block, END])
    return "\n".join(lines)


def _in_place_of_password(lines: list[str], rules: list[Rule], password: Rule) -> dict[int, list[str]]:
    line, last = lines[password.row], rules[-1].row
    if password.control == "sufficient":  # Fedora: success would end the stack before `confirm`
        block = [
            f"auth [success=done auth_err=die default=ignore] {MODULE}",
            line.replace("sufficient", "[success=1 default=ignore]", 1),
            "auth [default=2] pam_permit.so",
            CONFIRM,
            "auth sufficient pam_permit.so",
        ]
        blocks = {password.row: block}
    elif (jump := re.search(r"success=(\d+)", password.control)) and password.row != last:  # Arch
        block = [f"auth [success={int(jump[1]) + 1} auth_err=die default=ignore] {MODULE}", line]
        blocks = {password.row: block, last: [lines[last], CONFIRM]}
    else:
        raise GazekeyError(f"gazekey does not know pam_unix.so as {password.control}. {BY_HAND}")
    earlier = rules[: rules.index(password)]
    for number, rule in enumerate(earlier):
        control = _lengthened(rule, earlier[number + 1 :], len(block) - 1)
        if control != rule.control:
            blocks[rule.row] = [lines[rule.row].replace(rule.control, control, 1)]
    return blocks


def _besides_password(lines: list[str], rules: list[Rule], mode: Mode) -> dict[int, list[str]]:
    if early := [rule.module for rule in rules if re.search("(?i)sufficient|done|include", rule.control)]:
        raise GazekeyError(
            f"Second-factor mode is not offered here: {early[0]} can let a user in before gaze."
        )
    spared = ("login", *SCREENS) if mode is Mode.SECOND_FACTOR_OFF_SCREENS else ("login",)
    block = [
        lines[rules[-1].row],
        f"auth [success=2 default=ignore] pam_succeed_if.so quiet service in {':'.join(spared)}",
        f"auth [success=1 default=ignore] pam_succeed_if.so quiet user notingroup {SECOND_FACTOR_GROUP}",
        f"auth requisite {MODULE} second_factor",
        CONFIRM,
    ]
    return {rules[-1].row: block}


def _lengthened(rule: Rule, between: list[Rule], added: int) -> str:
    """A jump over pam_unix must pass the added lines too, whichever of authselect's features are on."""
    if not JUMP.search(rule.control):
        return rule.control
    distances = _possible_counts(between, rule.condition)
    if any(each.control == "include" for each in between):
        raise GazekeyError(f"{rule.module} jumps over an included file. {BY_HAND}")

    def lengthen(jump: re.Match[str]) -> str:
        if len(passes := {int(jump[0]) > distance for distance in distances}) > 1:
            raise GazekeyError(f"It is unclear where {rule.module} jumps to. {BY_HAND}")
        return str(int(jump[0]) + added * passes.pop())

    return JUMP.sub(lengthen, rule.control)


def _possible_counts(rules: list[Rule], given: tuple[str, bool] | None) -> set[int]:
    expressions = sorted({rule.condition[0] for rule in rules if rule.condition})
    counts = set()
    for values in itertools.product((False, True), repeat=len(expressions)):
        facts = dict(zip(expressions, values, strict=True)) | dict([given] if given else [])
        counts.add(sum(not rule.condition or rule.condition in facts.items() for rule in rules))
    return counts


def _rules(lines: list[str]) -> list[Rule]:
    rules = []
    for row, line in enumerate(lines):
        if words := AUTH_LINE.match(line):
            found = CONDITION.search(line)
            rules.append(Rule(row, words[1], words[2], (found[2], found[1] == "include") if found else None))
    return rules
