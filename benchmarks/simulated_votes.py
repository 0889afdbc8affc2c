"""Made-up conversations with known camps, for the camps and recommending benchmarks."""

import numpy as np
import polars as pl


def conversation(people, items, camps, seed, apart=1.0, spread=0.5, seen=0.5):
    """A long table of votes, and each person's camp. As in Polis, many leave early, and the
    first statements are seen most."""
    rng = np.random.default_rng(seed)
    camp = rng.choice(camps, people, p=rng.dirichlet(np.full(camps, 8)))
    centres = rng.normal(size=(camps, items)) * apart * rng.random(items) * 1.7
    within = rng.normal(size=(people, 2)) @ rng.normal(size=(2, items)) * spread * 0.7
    lean = rng.normal(0.3, 0.8, items) + centres[camp] + within + rng.normal(size=(people, items))
    reach = rng.beta(1.2, 1.2, (people, 1)) * np.linspace(1.4, 0.6, items) * 2 * seen
    person, item = np.nonzero(rng.random((people, items)) < reach)
    votes = (np.sign(lean) * (np.abs(lean) > 0.25))[person, item].astype(np.int8)
    return pl.DataFrame({"participant": person, "item": item, "vote": votes}), camp


def signatures(people, items, camps, seed, each=8, apart=1.0):
    """A long table of who signed what, and each person's camp. One camp means none."""
    rng = np.random.default_rng(seed)
    camp = rng.integers(camps, size=people)
    appeal = np.exp(rng.normal(size=items) + apart * rng.normal(size=(camps, items)))
    person = np.repeat(
        np.arange(people), np.ceil(rng.lognormal(np.log(each), 0.7, people)).astype(int)
    )
    item = np.zeros_like(person)
    for one in range(camps):
        own = camp[person] == one
        item[own] = rng.choice(items, own.sum(), p=appeal[one] / appeal[one].sum())
    return pl.DataFrame({"signer": person, "petition": item}).unique(maintain_order=True), camp
