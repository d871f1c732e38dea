"""The two-class SVM, with the grid search of the paper's Table 4."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array

# A tie goes to the first. The smallest costs tie too, but leave no margin for a new sitting.
COSTS = [10.0**power for power in range(2, -8, -1)]
GAMMAS = [10.0**power for power in range(-5, 3)]
GRID = [{"kernel": ["linear"], "C": COSTS}, {"kernel": ["rbf"], "C": COSTS, "gamma": GAMMAS}]
FOLDS = 3


class Svm(NamedTuple):
    """As plain arrays, so that storing it needs no pickle, and using it no scikit-learn."""

    scale: Array
    vectors: Array  # scaled already
    weights: Array
    intercept: Array
    cost: Array
    gamma: Array  # 0 for the linear kernel

    def score(self, features: Array) -> float:
        """Above 0 is the owner."""
        point = features * self.scale
        if self.gamma:
            kernel = np.exp(-self.gamma * ((self.vectors - point) ** 2).sum(axis=1))
        else:
            kernel = self.vectors @ point
        return float(kernel @ self.weights + self.intercept)

    @classmethod
    def fit(cls, features: Array, is_owner: Array, scale: Array) -> "Svm":
        from sklearn.model_selection import GridSearchCV
        from sklearn.svm import SVC

        points = features * scale
        # The same distances in no more columns than rows, which makes the 270 fits quick.
        turned = np.transpose(np.linalg.qr(points.T, mode="r"))
        search = GridSearchCV(SVC(), GRID, cv=FOLDS).fit(turned, is_owner)
        best, chosen = search.best_estimator_, search.best_params_
        numbers = (best.intercept_[0], chosen["C"], chosen.get("gamma", 0.0))
        return cls(scale, points[best.support_], best.dual_coef_[0], *map(np.array, numbers))
