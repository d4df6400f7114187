"""A training run as a document: the model, with the check of its cases."""

from minehazard.reporting import check, info
from minehazard.reporting.document import Document
from minehazard.workflows.train import Training


def describe(training: Training) -> Document:
    return info.describe(training.model, check.findings(training.check))
