-- Version 1 of the schema. Once a version is released its file never changes, and the next version's file alters it.

CREATE TABLE rollbridge.schema_version (version integer NOT NULL);
INSERT INTO rollbridge.schema_version VALUES (1);

-- Names and keys are bytes, since text would depend on the database's encoding and could not hold every character.
CREATE TABLE rollbridge.settings (name bytea PRIMARY KEY, value bytea NOT NULL);

-- A roll updates one row here and one in facts. The spare room lets those stay on their pages, with no index written.
CREATE TABLE rollbridge.tables (
    no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    seq bigint NOT NULL,
    size bigint NOT NULL,
    written_by xid NOT NULL,
    id text COLLATE "C" NOT NULL UNIQUE,
    hash text NOT NULL,
    epoch text NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE rollbridge.facts (no bigint, key bytea, value bytea NOT NULL, PRIMARY KEY (no, key)) WITH (fillfactor = 90);

CREATE TABLE rollbridge.log (no bigint, seq bigint, row_bytes bytea NOT NULL, PRIMARY KEY (no, seq));

-- The tables that were deleted or replaced. Their rows up to seq, and their facts past key, have yet to be erased.
CREATE TABLE rollbridge.erasures (no bigint PRIMARY KEY, seq bigint NOT NULL, key bytea NOT NULL DEFAULT '');

-- The ids that were deleted lately, so that every process can tell a deleted table from a lost one.
CREATE TABLE rollbridge.deletions (id text COLLATE "C" PRIMARY KEY, deleted_at timestamptz NOT NULL);
CREATE INDEX ON rollbridge.deletions (deleted_at);

-- The server's start is another after a restart, a recovery or a failover, and the file is another in a copy of the
-- database. Both are read by the statement that writes, so neither can change between the check and the write.
CREATE FUNCTION rollbridge.epoch() RETURNS text LANGUAGE sql STABLE
RETURN extract(epoch FROM pg_postmaster_start_time())::text || ' ' || pg_relation_filepath('rollbridge.tables');

-- A dump can be restored with no restart, and into the same file. But its rows are then written by another transaction
-- than the one that they name, as are the rows of a logical replica.
CREATE VIEW rollbridge.heads AS
SELECT no, id, seq, hash, size, epoch <> (SELECT rollbridge.epoch()) OR NOT xmin = written_by AS stale
FROM rollbridge.tables;

-- Returns the head and some facts of each of these tables that exists, with its place in ids, from 1. A table's keys
-- follow those of the table before it, and end at its element of key_ends.
CREATE FUNCTION rollbridge.snapshots(ids text[], key_ends integer[], keys bytea[])
RETURNS TABLE (place bigint, seq bigint, hash text, size bigint, stale boolean, facts bytea[]) LANGUAGE plpgsql STABLE
-- A plan is made once, perhaps while the tables are empty, and must suit a batch of any size for ever after.
SET plan_cache_mode = force_generic_plan SET jit = off
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
BEGIN
    RETURN QUERY
    SELECT a.place, h.seq, h.hash, h.size, h.stale, ARRAY(
        SELECT (SELECT f.value FROM rollbridge.facts f WHERE f.no = h.no AND f.key = keys[k])
        FROM generate_series(coalesce(key_ends[a.place - 1], 0) + 1, key_ends[a.place]) k
    )
    FROM unnest(ids) WITH ORDINALITY a (id, place)
    CROSS JOIN LATERAL (SELECT * FROM rollbridge.heads WHERE heads.id = a.id LIMIT 1) h;
END
$$;

-- Makes a batch of appends, each only if its table is at the expected head, and returns a snapshot for each that is not.
-- The first six arrays have an element for each append. They are sorted by id and name no table twice, so that all
-- processes take their locks in one order. In the other arrays, *_of is the place of an element's append, from 1.
-- The last two name the facts of each append's snapshot, as for snapshots.
CREATE FUNCTION rollbridge.append(
    ids text[], prevs text[], renews boolean[], seqs bigint[], hashes text[], sizes bigint[],
    expected_of integer[], expected_keys bytea[], expected_values bytea[],
    row_of integer[], row_seqs bigint[], row_values bytea[],
    fact_of integer[], fact_keys bytea[], fact_values bytea[],
    read_ends integer[], read_keys bytea[]
) RETURNS TABLE (place_of bigint, head_seq bigint, head_hash text, head_size bigint, is_stale boolean, was_read bytea[])
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off
-- This is shorter than the service's time-out, so that a batch that it has given up on does not go on waiting.
SET lock_timeout = 1500
AS $$
DECLARE
    no_hash CONSTANT text := repeat('0', 64);
    this_epoch CONSTANT text := rollbridge.epoch();
    nos bigint[]; -- For each append, its table's number, or null if it conflicts.
    unmet integer;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;

    IF no_hash = ANY (prevs) THEN
        INSERT INTO rollbridge.tables (id, seq, hash, size, epoch, written_by)
        SELECT a.id, -1, no_hash, 0, this_epoch, pg_current_xact_id()::xid
        FROM unnest(ids, prevs) WITH ORDINALITY a (id, prev, place)
        WHERE a.prev = no_hash AND NOT EXISTS (
            SELECT FROM unnest(expected_of, expected_values) e (place, value) WHERE e.place = a.place AND e.value <> ''
        )
        ON CONFLICT (id) DO NOTHING;
    END IF;

    nos := ARRAY(
        SELECT (
            SELECT CASE WHEN h.hash = a.prev AND (a.renew OR NOT h.stale) THEN h.no END
            FROM rollbridge.heads h WHERE h.id = a.id FOR NO KEY UPDATE
        )
        FROM unnest(ids, prevs, renews) a (id, prev, renew)
    );

    -- This statement starts once the locks are held, so it sees the facts of whoever held them before.
    FOR unmet IN
        SELECT e.place FROM unnest(expected_of, expected_keys, expected_values) e (place, key, value)
        WHERE e.value <> coalesce((SELECT f.value FROM rollbridge.facts f WHERE f.no = nos[e.place] AND f.key = e.key), '')
    LOOP
        nos[unmet] := NULL;
    END LOOP;

    UPDATE rollbridge.tables t
    SET seq = a.seq, hash = a.hash, size = a.size, epoch = this_epoch, written_by = pg_current_xact_id()::xid
    FROM unnest(nos, seqs, hashes, sizes) a (no, seq, hash, size) WHERE t.no = a.no;

    INSERT INTO rollbridge.log
    SELECT nos[r.place], r.seq, r.value FROM unnest(row_of, row_seqs, row_values) r (place, seq, value)
    WHERE nos[r.place] IS NOT NULL;

    INSERT INTO rollbridge.facts
    SELECT nos[c.place], c.key, c.value FROM unnest(fact_of, fact_keys, fact_values) c (place, key, value)
    WHERE nos[c.place] IS NOT NULL AND c.value IS NOT NULL
    ON CONFLICT (no, key) DO UPDATE SET value = excluded.value;

    IF array_position(fact_values, NULL) IS NOT NULL THEN
        DELETE FROM rollbridge.facts f USING unnest(fact_of, fact_keys, fact_values) c (place, key, value)
        WHERE c.value IS NULL AND f.no = nos[c.place] AND f.key = c.key;
    END IF;

    IF array_position(nos, NULL) IS NOT NULL THEN
        RETURN QUERY
        SELECT a.place, s.seq, s.hash, s.size, s.stale, s.facts
        FROM unnest(nos) WITH ORDINALITY a (no, place) LEFT JOIN rollbridge.snapshots(
            ARRAY(SELECT CASE WHEN c.no IS NULL THEN c.id END FROM unnest(ids, nos) c (id, no)), read_ends, read_keys
        ) s USING (place)
        WHERE a.no IS NULL;
    END IF;
END
$$;

-- Turns a finished copy into the table, and marks it stale. Returns whether it did.
CREATE FUNCTION rollbridge.promote_copy(table_id text, copy_id text, head text, may_replace boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM rollbridge.tables WHERE id IN (table_id, copy_id) ORDER BY id FOR UPDATE;
    IF NOT EXISTS (SELECT FROM rollbridge.tables WHERE id = copy_id AND hash = head)
        OR NOT may_replace AND EXISTS (SELECT FROM rollbridge.tables WHERE id = table_id)
    THEN
        RETURN false;
    END IF;
    WITH replaced AS (DELETE FROM rollbridge.tables WHERE id = table_id RETURNING no, seq)
    INSERT INTO rollbridge.erasures SELECT * FROM replaced;
    UPDATE rollbridge.tables SET id = table_id, epoch = '' WHERE id = copy_id;
    RETURN true;
END
$$;

-- Takes a table and its copy away at once, and leaves their rows and facts to erase_some. Returns whether either existed.
CREATE FUNCTION rollbridge.delete_table(table_id text, copy_id text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    WITH deleted AS (DELETE FROM rollbridge.tables WHERE id IN (table_id, copy_id) RETURNING no, seq)
    INSERT INTO rollbridge.erasures SELECT * FROM deleted;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    DELETE FROM rollbridge.deletions WHERE deleted_at < now() - interval '1 day';
    INSERT INTO rollbridge.deletions VALUES (table_id, now()) ON CONFLICT (id) DO UPDATE SET deleted_at = now();
    RETURN true;
END
$$;

-- Erases a few hundred rows or facts of a deleted table, so that no roll waits long. Returns false if none was left.
CREATE FUNCTION rollbridge.erase_some() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    step CONSTANT integer := 500;
    gone rollbridge.erasures;
    last_key bytea;
BEGIN
    SELECT * INTO gone FROM rollbridge.erasures LIMIT 1 FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    IF gone.seq >= 0 THEN
        DELETE FROM rollbridge.log WHERE no = gone.no AND seq > gone.seq - step AND seq <= gone.seq;
        UPDATE rollbridge.erasures SET seq = seq - step WHERE no = gone.no;
        RETURN true;
    END IF;
    SELECT key INTO last_key FROM rollbridge.facts WHERE no = gone.no AND key > gone.key ORDER BY key OFFSET step LIMIT 1;
    IF FOUND THEN
        DELETE FROM rollbridge.facts WHERE no = gone.no AND key > gone.key AND key <= last_key;
        UPDATE rollbridge.erasures SET key = last_key WHERE no = gone.no;
    ELSE
        DELETE FROM rollbridge.facts WHERE no = gone.no AND key >= gone.key;
        DELETE FROM rollbridge.erasures WHERE no = gone.no;
    END IF;
    RETURN true;
END
$$;
