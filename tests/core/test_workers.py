import os

from skillsift.pipeline.workers import Workers


def test_a_job_that_kills_its_worker_is_the_only_one_lost():
    def double(number):
        return os._exit(1) if number == 3 else number * 2

    workers = Workers(2)
    try:
        assert list(workers.map(double, range(6))) == [(0, 0), (1, 2), (2, 4), (3, None), (4, 8), (5, 10)]
    finally:
        workers.close()
