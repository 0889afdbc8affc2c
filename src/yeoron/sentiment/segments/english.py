"""Where English sentences and clauses begin."""

import re
from itertools import accumulate, pairwise

import sentencex

_SUBJECT = r"(?:i|we|you|he|she|it|they|there|this|that)\b"
_NOUN_PHRASE = r"(?:the|my|our|your|his|her|its|their|everything|nothing|everyone|nobody)\b"
_VERB = (
    r"(?:is|are|was|were|has|have|had|do|does|did|can|could|will|would|should|must|may|might)"
    r"(?:n['’]t)?\b|(?:won|can)['’]t\b"
)
_FULL_CLAUSE = rf"(?:{_SUBJECT}|(?:{_NOUN_PHRASE}\s)?(?:(?!and\b)[\w'’-]+\s){{1,2}}(?:{_VERB}))"
_JOINER = r"(?:and|or|so|yet)\s(?:then\s)?"
_OPENER = re.compile(
    r"(?i)(?:although|though|even (?:though|if)|while|whereas|if|when|because|since|unless|"
    r"despite|after|before|once|as|apart from|aside from|other than)\b"
)
_BOUNDARY = re.compile(
    rf"""(?ix)
    (?:[;:]|\s[-–—]+|\.\.\.|…)\s+ | (?<=\w)(?:—|--) | \s(?=\([^()]{{20}})
    | (?<!nothing)(?<!anything)(?<!everything)(?<!\ball)(?<!\bhelp)\s(?=but\b)
    | (?<!\beven)(?<!\bas)(?<!\bonly)(?<!\bjust)(?<!\bbut)(?<!\band)\s(?=
        (?:even\s|only\s|just\s)?(?:although|whereas|because|unless|despite|except)\b
      | (?:even\s|as\s|only\s)?(?:though|while|if|when|whenever|since|until|after|before|so\sthat)
        \s(?:{_SUBJECT}|{_NOUN_PHRASE})
    )
    | ,\s+(?=(?:which|who|whose|where|yet|so|however|though|while|otherwise)\b)
    | ,\s+(?=(?:{_JOINER})?{_FULL_CLAUSE})
    | \s(?={_JOINER}(?={_SUBJECT}|{_NOUN_PHRASE}){_FULL_CLAUSE})
    """
)
_CONTRAST = re.compile(r"(?i)(?:but|yet|although|though|however|except)\b")


def cuts(line: str, clauses: bool) -> list[int]:
    """Where each segment but the first begins."""
    ends = list(accumulate(map(len, sentencex.segment("en", line))))[:-1]
    if not clauses:
        return ends
    starts = []
    for start, end in pairwise([0, *ends, len(line)]):
        starts += [start + cut for cut in _clause_starts(line[start:end])]
    return starts[1:]


def _clause_starts(sentence: str) -> list[int]:
    found = {match.end() for match in _BOUNDARY.finditer(sentence)}
    if _OPENER.match(sentence) and (comma := sentence.find(", ")) > 0:
        found.add(comma + 2)
    starts = [0]
    for cut, following in pairwise([*sorted(found), len(sentence)]):
        before, after = sentence[starts[-1] : cut].split(), sentence[cut:following].split()
        # "In fact," says nothing alone, but "Great food" before "but" does.
        is_whole = len(before) > 2 or (len(before) == 2 and _CONTRAST.match(sentence, cut))
        if is_whole and len(after) > 1:
            starts.append(cut)
    return starts
