"""What can be chosen. Imports no learner, so that menus and help cost nothing."""

from typing import NamedTuple

LEARNERS = {
    "rocchio": "The cosine with a prototype of the relevant documents",
    "naive-bayes": "Multinomial naive Bayes",
    "prtfidf": "Joachims' probabilistic form of Rocchio",
    "knn": "A vote of the five nearest documents",
    "winnow": "Multiplies a word's weight after each mistake",
    "svm": "A linear support vector machine",
    "cn2": "Unordered rules, found by a beam search",
    "c45": "Ordered rules, made from a decision tree",
}
MEMORIES = {
    "full": "Learns from everything seen",
    "none": "Learns from the last batch",
    "fixed": "Learns from the last three batches",
    "adaptive": "Shrinks its window when it starts to do worse",
}
RIVALS = {
    "keep-all": "A tuned SVM that never forgets",
    "adwin": "The same, cut back when ADWIN finds that its error has risen",
    "joachims": "The same, on the window with the lowest estimated error",
}
METHODS = {
    "none": "Asks for no labels, and keeps its first classifier",
    "random": "Asks about documents at random",
    "uncertain": "Asks about the documents that it is least sure of",
    "all": "Asks about every document",
    "live": "The scores that this profile gave before you rated",
    "app": "What this app does",
    "app-thrifty": "The app, with its tray deciding how many labels to ask for",
    "app-casual": "The app, with a reader who rates in bursts from the top, sometimes wrongly",
    "app-thumbs-up": "The same, with a reader who gives only thumbs up",
    **RIVALS,
}
TOP = 20  # the rows that a reader looks at


class Measure(NamedTuple):
    title: str
    meaning: str
    digits: int = 3


MEASURES = {
    "accuracy": Measure("Accuracy", "The share of documents classified rightly"),
    "recall": Measure("Recall", "The share of the relevant documents that were found"),
    "precision": Measure("Precision", "The share of those called relevant that were"),
    "class_accuracy": Measure(
        "Class accuracy", "The mean of the accuracies on both classes; guessing gets 0.5"
    ),
    "r_precision": Measure("R-precision", "The relevant share of the top R, where R are relevant"),
    "top_liked": Measure(
        f"Liked in top {TOP}", f"The share of the top {TOP} that the reader likes"
    ),
    "top_interests": Measure(f"Interests in top {TOP}", "How many interests have an item there", 2),
    "liked_hidden": Measure("Liked hidden", "The share of the liked items under Filtered out"),
    "others_hidden": Measure("Others hidden", "The share of the other items under Filtered out"),
    "stayed_recall": Measure(
        "Recall of those kept", "The recall of the interests that never changed"
    ),
    "notices": Measure("Notices", "The changes of interest that were announced in one trial", 2),
    "after_5": Measure("After 5 likes", "R-precision after five likes"),
    "after_20": Measure("After 20 likes", "R-precision after twenty likes"),
    "found": Measure("Found", "The share of the included papers that have been read"),
    "found_10": Measure(
        "Found after 10%", "The share of the included papers in the first tenth read"
    ),
    "found_25": Measure("Found after 25%", "The same in the first quarter"),
    "rated_class_accuracy": Measure(
        "All rated: class accuracy", "On every rated item, though most were picked for being hard"
    ),
    "rated_r_precision": Measure("All rated: R-precision", "The same for R-precision"),
    "window": Measure("Window", "How many labelled documents the classifier rests on", 0),
}
OWN_FILES = {
    "stream": "a JSON Lines or CSV file with title, text and relevant",
    "libraries": "a JSON Lines or CSV file with person and title, or a folder of people and titles",
    "screening": "ASReview's CSV, or a file with title, text and relevant, or a folder of them",
}
PARTS = ("tuning", "kept-aside")
SPREADS = {"standard-error": "s/√M", "deviation": "s"}  # the readings of "standard error"
MAX_TRIALS = 1000


def is_own_method(name: str) -> bool:
    return ":" in name


def meaning_of_method(name: str) -> str:
    return METHODS.get(name, "A method of your own")
