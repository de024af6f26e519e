import pytest

from rollbridge.client import Host, Refused


async def test_an_organiser_has_only_their_own_tables_up_to_their_limit(host, ines, gm):
    await host.create_table("The host's")
    own = await ines.organiser()
    assert (own.name, own.tables, await host.organiser()) == ("Ines", [gm.table], None)
    assert [table.name async for table in ines.tables()] == ["Friday"]

    edited = await host.edit_organiser(own.organiser, name="Hall B", limit=1)
    assert await host.organisers() == [edited]
    assert (edited.name, edited.limit) == ("Hall B", 1)
    with pytest.raises(Refused) as refused:
        await ines.create_table("Saturday")
    assert refused.value.code == "table_limit"


async def test_a_key_is_replaced_and_then_removed(host, ines, gm):
    grant = await host.replace_organiser_key((await ines.organiser()).organiser)
    with pytest.raises(Refused, match="not the host key"):
        await ines.organiser()
    async with Host(grant.link) as again:
        assert (await again.organiser()).tables == [gm.table]
        await host.remove_organiser(grant.organiser)
        with pytest.raises(Refused, match="not the host key"):
            await again.organiser()
    assert [table.table async for table in host.tables()] == [gm.table]
