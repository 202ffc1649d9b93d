import pytest

from rule_pool.system.batches import in_batches


@pytest.mark.parametrize(
    ("most", "room", "batches"),
    [
        (None, 99, [[1, 2, 9, 3, 1]]),
        (2, 99, [[1, 2], [9, 3], [1]]),
        (None, 4, [[1, 2], [9], [3, 1]]),
        (1, 4, [[1], [2], [9], [3], [1]]),
    ],
)
def test_batches_keep_every_item_in_order_and_one_too_large_goes_alone(most, room, batches):
    assert list(in_batches(iter([1, 2, 9, 3, 1]), most, lambda batch: sum(batch) <= room)) == batches


def test_no_items_make_no_batch():
    assert list(in_batches([], 2)) == []
