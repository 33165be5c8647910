import shutil

import pytest

from support.repo import CHECKOUT


def test_the_cookbook_is_proven(repo):
    shutil.copytree(CHECKOUT / "examples/cookbook", repo.root / "checks")
    assert "55 checks proven, 0 failed." in repo.cli("test").stdout


@pytest.mark.parametrize(
    ("check", "name", "old", "new", "place"),
    [
        ("kafka-lists", "src/Messages/OrderPlaced.cs", "List<", "IList<", "src/Messages/OrderPlaced.cs"),
        (
            "no-result",
            "src/Billing/Invoice.cs",
            "{\n",
            "{\n void F() { var result = 1; }\n",
            "src/Billing/Invoice.cs",
        ),
        (
            "handler-validator",
            "src/Orders/PlaceOrderHandler.cs",
            "int ",
            "long ",
            "src/Orders/PlaceOrderHandler.cs",
        ),
        ("old-names", "src/Orders/OrderStatus.cs", "Dispatched", "Shipped", "src/Billing/Invoice.cs"),
    ],
)
def test_the_shop_catches(bare_repo, check, name, old, new, place):
    shutil.copytree(CHECKOUT / "examples/shop", bare_repo.root, dirs_exist_ok=True)
    bare_repo.cli("promote")
    bare_repo.commit()
    bare_repo.stage({name: bare_repo.read(name).replace(old, new)})
    (finding,) = bare_repo.json("check", "--staged", code=1)["findings"]
    assert (finding["check"], finding["path"]) == (check, place)
