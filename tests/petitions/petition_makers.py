"""Made-up petitions whose signatures follow known rules."""

from datetime import date, timedelta

import numpy as np
import polars as pl

WORDS = {
    "ko": {
        "subjects": {"동물학대 처벌": 5, "학교 급식": 2, "버스 노선": 1, "주차 요금": 0.4},
        "filler": "주민 제도 예산 지역 시민 생활 불편 개선 방안 검토 현장 의견 기준 절차 지원 관리",
        "urgent": "즉시",
        "ask": "{} 문제를 살펴 주세요",
    },
    "en": {
        "subjects": {"animal cruelty": 5, "school meals": 2, "bus routes": 1, "parking fees": 0.4},
        "filler": "people rules budget local town daily trouble better plan review site views",
        "urgent": "immediately",
        "ask": "Look into {}",
    },
}
URGENCY = 2.0
"""An urgent petition draws this many times the signatures."""


def made_up(count=300, language="ko", seed=0, start=date(2021, 1, 1), a_day=3):
    words, random = WORDS[language], np.random.default_rng(seed)
    rows = []
    for number in range(count):
        subject = random.choice(list(words["subjects"]))
        urgent = random.random() < 0.3
        text = [subject, *random.choice(words["filler"].split(), random.integers(8, 20))]
        level = 500 * words["subjects"][subject] * (URGENCY if urgent else 1)
        rows.append(
            {
                "title": words["ask"].format(subject),
                "text": " ".join([*text, *[words["urgent"]] * int(urgent)]) + ".",
                "date": start + timedelta(number // a_day),
                "signatures": round(level * random.lognormal(0, 0.5)),
            }
        )
    return pl.DataFrame(rows)
