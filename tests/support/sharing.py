"""How a test, or each test of a class, may share the GPU. scripts/test-gpu goes by these marks."""


def _mark(name):
    def mark(test):
        setattr(test, name, True)
        return test

    return mark


# It asserts something of a time, or waits for the GPU so often that sharing slows it many times.
alone = _mark("runs_alone")
# It takes tens of GB of the GPU's memory, so no other such test may run.
large = _mark("is_large")
# It should start early, or the others will wait for it at the end.
slow = _mark("is_slow")
