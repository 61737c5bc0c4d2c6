"""Which labels are speakers', and not those of a form, a recipe or an abstract."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rhetorica.files.extraction.prose.talk.sounds import SOUND
from rhetorica.files.extraction.prose.wording import PARTICLES

_ROLE = re.compile(
    r"(?i:interview(?:er|ee|erin|te[rs]?|é|ée)|intervieweu(?:r|se)|enquêt(?:eur|rice|ée?)"
    r"|entrevistad(?:ora?|[oa])|intervistat(?:ore|rice|[oa])|befragter?|respond[ae]nte?|informante?"
    r"|participante?|teilnehmer(?:in)?|moderat(?:or|orin|eur)|moderadora?|facilitator|researcher|person"
    r"|(?:unknown |unidentified )?speaker|sprecher(?:in)?|spreker|locuteur|intervenante?|hablante"
    r"|orador|falante|parlante|hizlaria|mluvčí|интервьюер|респондент|спикер|говорящий|مصاحبه‌گر"
    r"|گوینده|说话人|发言人|采访者|受访者|話者|int)(?:[ _#-]{0,2}(?:\d{1,3}|[A-Z]))?"
    r"|[IPR]\d{0,3}|S\d{1,2}|IV|IE"
)
_FIELD = re.compile(
    r"(?:note|nb|n\.b\.|ps|p\.s\.|tip|hint|warning|caution|important|update|edit|todo|source|link"
    r"|step|part|chapter|section|phase|stage|level|day|week|lesson|unit|rule|task|exercise|item"
    r"|figure|fig\.|table|option|case|scenario|example|definition|theorem|lemma|proof|remark"
    r"|ingredient|direction|instruction|preparation|serve|yield|material|equipment|variation"
    r"|abstract|background|aim|objective|purpose|goal|method|design|setting|result|finding"
    r"|discussion|conclusion|introduction|summary|keyword|context|description|overview|reason"
    r"|pro|con|advantage|disadvantage|strength|weakness|problem|solution|issue|cause|effect|fix"
    r"|claim|evidence|argument|counterargument|rebuttal|premise|thesis|myth|fact|explanation"
    r"|before|after|for|against|good|bad|better|right|wrong|correct|incorrect|do|don't|yes|no|true|false"
    r"|input|output|error|usage|syntax|default|type|status|action|decision|recommendation|comment"
    r"|original|translation|meaning|verse|chorus|first|second|third|why|what|how|when|where|who"
    r"|date|time|duration|length|location|place|venue|title|topic|subject|project|study|name|age"
    r"|gender|file|filename|recording|transcript|transcriber|language|attendee|present|from|to|cc"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening"
    r"|hinweis|anmerkung|schritt|beispiel|tipp|achtung|lösung|aufgabe|vorteile?|nachteile?|zutaten"
    r"|datum|dauer|ort|thema|remarque|étape|exemple|avantage|inconvénient|durée|lieu|nota|paso"
    r"|passo|ejemplo|exemplo|esempio|ventaja|desventaja|fecha|data|lugar|duración|opmerking|stap"
    r"|voorbeeld|примечание|шаг|пример|дата|注|注意|例|步骤|日期|时间|地点)s?(?: [\w.]{1,4})?"
    r"|.* (?:date|time|id|code|number|name|by|notes?|answers?|examples?)"
    r"|(?:date|length|place) of .*|participants|speakers",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_TITLES = frozenset(["dr", "mr", "mrs", "ms", "prof", "jr", "sr", "st"])
_NOT_IN_A_NAME = re.compile(r"[!?;=<>{}“”\"。，！？、؟]|\d/\d\d?/\d")
_QUESTION = re.compile("[?？؟]")
_OPENS_WITH_A_QUESTION = re.compile(r"(?:[^.!。]{0,15}[.!。])?[^.!。]{1,300}[?？؟]")
_PERSONAL = re.compile(
    r"\bI\b|\b(?i:you|we|my|yeah|okay|thanks|ich|wir|du|je|vous|nous|oui|yo|sí|eu|você|io"
    r"|ik|jij|я|мы|вы|من|ما|شما)\b|[我你私]"
)
_SHORT_TALK = 6
_LONGEST_NAME = 7
_LONGEST_ODD_NAME = 3


def is_role(name: str) -> bool:
    """Whether it can only be a speaker's, as "Interviewer", "P1" and "Speaker 2" are."""
    return bool(_ROLE.fullmatch(name))


def is_field(name: str) -> bool:
    return bool(_FIELD.fullmatch(name)) and not is_role(name)


def is_proper(name: str) -> bool:
    """Whether it is spelt as a name is, such as "de Wit, Ana (Guest)"."""
    words = [word for word in _words(name) if word not in PARTICLES]
    return (
        0 < len(words) <= _LONGEST_NAME
        and any(word[0].isupper() for word in words)
        and not any(word[0].islower() or _ends_a_sentence(word) for word in words)
    )


def speakers_among(labels: Sequence[str], *, are_expected: bool = False) -> set[str]:
    """An account's name may be spelt in any way. It counts if it recurs, or one is expected."""
    return {
        label
        for label, count in Counter(labels).items()
        if (is_proper(label) or is_role(label) or _may_be_account(label, count, are_expected))
        and not (
            is_field(label)
            or SOUND.fullmatch(label)
            or _NOT_IN_A_NAME.search(label)
            or label.endswith(",")
        )
    }


def is_dialogue(names: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether labels that have no times are those of people who talk with each other."""
    turns = [name for name, _ in groupby(names)]
    speakers = set(turns)
    if all(map(is_role, speakers)):
        is_coded = all(len(name) <= 3 for name in speakers)
        # "P1" and "P2" may be premises, and a lone "I" a numeral.
        if len(names) > 1 and (len(turns) > len(speakers) or not is_coded or "I" in speakers):
            return len(speakers) > 1 or not is_coded
    questions = sum(bool(_QUESTION.search(text[-40:])) for text in texts)
    if len(turns) == len(speakers) == 2:
        return bool(questions) and any(is_role(name) and len(name) > 3 for name in speakers)
    counts = Counter(turns)
    if 2 * sum(counts[name] > 1 for name in turns) < len(turns) or not turns:
        return False
    if any(map(is_role, speakers)):
        return True
    # A form has its labels in one order throughout, and a list has long runs of each.
    cycle = len(speakers)
    is_form = cycle > 2 and len(turns) >= 2 * cycle and turns[cycle:] == turns[:-cycle]
    if is_form or 4 * len(turns) < len(names):
        return False
    personal = sum(bool(_PERSONAL.search(text)) for text in texts)
    # A short talk may do without a question, and so may one that has no punctuation.
    needs_questions = len(names) > _SHORT_TALK and 2 * sum("." in t for t in texts) > len(texts)
    if len(turns) > _SHORT_TALK and sum(count > 1 for count in counts.values()) < 2:
        return False
    # Topics take turns too. But nobody says "I" or "you" there, and a question only ends a point.
    if not personal and not any(_OPENS_WITH_A_QUESTION.match(text) for text in texts):
        return False
    return 12 * questions >= len(turns) or (not needs_questions and 3 * personal >= len(names))


def _words(name: str) -> list[str]:
    return _ASIDE.sub(" ", name).split()


def _ends_a_sentence(word: str) -> bool:
    """Not so an initial or a title."""
    return word.endswith(".") and word[-2:-1].islower() and word[:-1].lower() not in _TITLES


def _may_be_account(label: str, count: int, is_expected: bool) -> bool:
    words = _words(label)
    if not (0 < len(words) <= _LONGEST_ODD_NAME and label[0].isalpha()) or label.endswith("."):
        return False
    # "He said" recurs too.
    is_clause = len(words) > 1 and label[0].isupper() and words[-1].islower()
    return count > 2 if is_clause else is_expected or count > 1
