"""Values that are no plain JSON."""

from collections import OrderedDict
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

from willitfit import Report, check, check_all, fix


def check_bundles(bundles: object) -> Report:
    return check("placement-group", {"bundles": bundles}, nodes=[{"resources": {"CPU": 2}}])


@pytest.mark.parametrize("two", [np.int64(2), np.uint8(2), np.float32(2), np.float64(2), Decimal(2), Fraction(2)])
def test_any_number_is_read(two: object) -> None:
    report = check_bundles([{"CPU": two}])
    assert (report.status, report.value["bundles"]) == ("fits", [{"CPU": 2}])


def test_any_mapping_and_sequence_is_read() -> None:
    assert check_bundles((OrderedDict(CPU=1), MappingProxyType({np.str_("CPU"): 1}))).status == "fits"


@pytest.mark.parametrize(
    "quantity",
    [float("nan"), float("inf"), 10**400, -(10**400), 2**64, "\ud800"],
    ids=["nan", "infinity", "huge", "huge and negative", "65 bits", "surrogate"],
)
def test_a_strange_quantity_is_a_problem_at_its_place(quantity: object) -> None:
    report = check_bundles([{"CPU": quantity}])
    assert (report.status, report.problems[0]["path"]) == ("fails", ["bundles", 0, "CPU"])


@pytest.mark.parametrize("value", [{1}, b"1", object(), 1j, iter([1]), np.array([1, 2]), len])
def test_another_type_is_named_with_its_place(value: object) -> None:
    with pytest.raises(TypeError) as raised:
        check_bundles([{"CPU": value}])
    assert str(raised.value).startswith('input["bundles"][0]["CPU"] must be')
    assert str(raised.value).endswith(f"not {type(value).__name__}.")


def test_a_key_must_be_text() -> None:
    with pytest.raises(TypeError, match=r"A key of nodes\[0\] must be a str, not int"):
        check("placement-group", {}, nodes=[{1: 2}])


def test_a_text_must_be_text() -> None:
    with pytest.raises(TypeError, match="not dict"):
        check_all({})


def containing_itself() -> list[object]:
    value: list[object] = []
    value += [value, value]
    return value


def doubling() -> list[object]:
    value: list[object] = []
    for _ in range(100):
        value = [value, value]
    return value


@pytest.mark.parametrize(
    "bundles",
    [containing_itself(), doubling(), range(10**18), ["x" * 10**7] * 10**5, [{"x" * 10**7: 1}] * 10**5],
    ids=["contains itself", "doubles", "endless", "repeats a text", "repeats a key"],
)
def test_a_value_past_a_limit_is_refused(bundles: object) -> None:
    report = check_bundles(bundles)
    assert (report.status, [problem["rule"] for problem in report.problems]) == ("fails", ["input/limit"])


def test_a_context_past_a_limit_is_refused() -> None:
    assert "contains itself" in str(check_all("placement_group([{'CPU': 1}])", nodes=containing_itself()))
    with pytest.raises(ValueError, match="128 levels"):
        fix("", nodes=containing_itself())


def test_an_exception_of_the_value_itself_comes_through() -> None:
    class Failing:
        def __float__(self) -> float:
            raise KeyError("lost")

    with pytest.raises(KeyError, match="lost"):
        check_bundles([{"CPU": Failing()}])


def test_a_dict_that_changes_while_it_is_read_raises() -> None:
    class Growing:
        def __float__(self) -> float:
            bundle[str(len(bundle))] = self
            return 1.0

    bundle = {"CPU": Growing()}
    with pytest.raises(RuntimeError, match="changed size"):
        check_bundles([bundle])
