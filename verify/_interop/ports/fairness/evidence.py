"""How strongly counts speak against fair chance.

Each function gives the logarithm of a number whose mean is at most 1 if chance is fair. By Markov's
inequality, that number then reaches N at most once in N times. This holds for any number of
samples, where the chi-squared test is only an approximation.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, logsumexp

Numbers = NDArray[np.int64]
Chances = NDArray[np.float64]

_WEIGHTS = 4.0 ** np.arange(-1, 8)  # of a prior, for each item: for gross faults, up to slight ones
_STAKES = np.array([0.05, 0.1, 0.2, 0.4, 0.8])


def tally(orders: Numbers, kinds: int) -> Numbers:
    """For each place of the orders, how often each kind of item came there."""
    return np.array([np.bincount(place, minlength=kinds) for place in orders.T])


def against(counts: Numbers, chances: Chances) -> float:
    """The Bayes factor of unknown chances over the fair ones. `counts` has a row for each place.

    The places of one shuffle depend on each other, so their factors cannot just be multiplied.
    Their square roots can, by Carlen, Lieb and Loss's inequality for permanents: over all orders,
    the mean of a product of functions of the places is at most that of their root mean squares.
    """
    factors = []
    for weight in _WEIGHTS:
        prior = weight * len(chances) * chances
        gained = gammaln(prior + counts) - gammaln(prior) - counts * np.log(chances)
        spent = gammaln(prior.sum() + counts.sum(axis=1)) - gammaln(prior.sum())
        factors.append((gained.sum() - spent.sum()) / min(len(counts), 2))
    return float(logsumexp(factors) - np.log(len(factors)))


def against_likeness(orders: Numbers, others: Numbers, kinds: int) -> float:
    """For unknown chances, where each pair would, if fair, be as likely the other way round.

    The first half shows how the orders differ from the others, and the second is betted on.
    """
    half, places = len(orders) // 2, np.arange(orders.shape[1])
    favour = np.log((tally(orders[:half], kinds) + 1) / (tally(others[:half], kinds) + 1))
    lead = (favour[places, orders[half:]] - favour[places, others[half:]]).sum(axis=1)
    winnings = np.log1p(np.outer(_STAKES, np.tanh(lead))).sum(axis=1)
    return float(logsumexp(winnings) - np.log(len(_STAKES)))
