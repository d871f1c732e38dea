"""Section 4.5: normalisation and the one-class SVM."""

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from gazekey.common.arrays import Array

NU = 0.5
BLOCK = 2048  # rows at a time, which bounds the kernel matrix


class Boundary:
    """Surrounds one user's training fixations, given one row each."""

    def __init__(self, training: Array) -> None:
        scaler = StandardScaler().fit(training)
        self._mean, self._scale = scaler.mean_, scaler.scale_
        self._gamma = 1 / training.shape[1]
        svm = OneClassSVM(kernel="rbf", nu=NU, gamma=self._gamma).fit(scaler.transform(training))
        self._support, self._weights = svm.support_vectors_, svm.dual_coef_[0]
        self._offset = float(svm.offset_[0])
        # The SVM's own output grows with the training set; dividing by |w| makes it a distance.
        self._norm = np.sqrt(self._weights @ self._similarity(self._support))

    def distance(self, rows: Array) -> Array:
        """Signed, positive inside. NaN for a row that lacks a value."""
        return np.asarray((self._similarity((rows - self._mean) / self._scale) - self._offset) / self._norm)

    def _similarity(self, normalised: Array) -> Array:
        """The SVM's kernel sum as matrix products, several times faster than libsvm's loop."""
        total = np.empty(len(normalised))
        for first in range(0, len(normalised), BLOCK):
            rows = normalised[first : first + BLOCK]
            closeness = 2 * rows @ self._support.T
            closeness -= (rows**2).sum(axis=1, keepdims=True)
            closeness -= (self._support**2).sum(axis=1)
            total[first : first + BLOCK] = np.exp(self._gamma * closeness) @ self._weights
        return total
