--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: apalis; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA apalis;


--
-- Name: hstore; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS hstore WITH SCHEMA public;


--
-- Name: EXTENSION hstore; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION hstore IS 'data type for storing sets of (key, value) pairs';


--
-- Name: pgcrypto; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pgcrypto WITH SCHEMA public;


--
-- Name: EXTENSION pgcrypto; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pgcrypto IS 'cryptographic functions';


--
-- Name: generate_ulid(); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.generate_ulid() RETURNS text
    LANGUAGE plpgsql
    AS $$
DECLARE
  -- Crockford's Base32
  encoding   BYTEA = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
  timestamp  BYTEA = E'\\000\\000\\000\\000\\000\\000';
  output     TEXT = '';

  unix_time  BIGINT;
  ulid       BYTEA;
  rand       BYTEA;
BEGIN
  -- 6 timestamp bytes
  unix_time = (EXTRACT(EPOCH FROM CLOCK_TIMESTAMP()) * 1000)::BIGINT;
  timestamp = SET_BYTE(timestamp, 0, (unix_time >> 40)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 1, (unix_time >> 32)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 2, (unix_time >> 24)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 3, (unix_time >> 16)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 4, (unix_time >> 8)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 5, unix_time::BIT(8)::INTEGER);

  -- 10 entropy bytes, taken from a core gen_random_uuid(). Bytes 1-6 and 11-14
  -- of the UUID are fully random (we skip the version/variant bytes at offsets
  -- 7 and 9), preserving the full 80 bits of ULID entropy.
  rand = uuid_send(gen_random_uuid());
  ulid = timestamp || substr(rand, 1, 6) || substr(rand, 11, 4);

  -- Encode the timestamp
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 0) & 224) >> 5));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 0) & 31)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 1) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 1) & 7) << 2) | ((GET_BYTE(ulid, 2) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 2) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 2) & 1) << 4) | ((GET_BYTE(ulid, 3) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 3) & 15) << 1) | ((GET_BYTE(ulid, 4) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 4) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 4) & 3) << 3) | ((GET_BYTE(ulid, 5) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 5) & 31)));

  -- Encode the entropy
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 6) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 6) & 7) << 2) | ((GET_BYTE(ulid, 7) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 7) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 7) & 1) << 4) | ((GET_BYTE(ulid, 8) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 8) & 15) << 1) | ((GET_BYTE(ulid, 9) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 9) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 9) & 3) << 3) | ((GET_BYTE(ulid, 10) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 10) & 31)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 11) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 11) & 7) << 2) | ((GET_BYTE(ulid, 12) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 12) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 12) & 1) << 4) | ((GET_BYTE(ulid, 13) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 13) & 15) << 1) | ((GET_BYTE(ulid, 14) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 14) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 14) & 3) << 3) | ((GET_BYTE(ulid, 15) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 15) & 31)));

  RETURN output;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: jobs; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis.jobs (
    job bytea NOT NULL,
    id text NOT NULL,
    job_type text NOT NULL,
    status text DEFAULT 'Pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    max_attempts integer DEFAULT 25 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    last_result jsonb,
    lock_at timestamp with time zone,
    lock_by text,
    done_at timestamp with time zone,
    priority integer DEFAULT 0,
    idempotency_key text,
    metadata public.hstore
);


--
-- Name: get_jobs(text, text, integer); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.get_jobs(worker_id text, v_job_type text, v_job_count integer DEFAULT 5) RETURNS SETOF apalis.jobs
    LANGUAGE sql
    AS $$
    WITH jobs AS (
        SELECT id
        FROM apalis.jobs
        WHERE
            (
                status = 'Pending'
                OR (
                    status = 'Failed'
                    AND attempts < max_attempts
                )
            )
            AND run_at < now()
            AND job_type = v_job_type
        ORDER BY priority DESC, run_at ASC
        LIMIT v_job_count
        FOR UPDATE SKIP LOCKED
    )
    UPDATE apalis.jobs j
    SET
        status = 'Queued',
        lock_by = worker_id,
        lock_at = now()
    FROM jobs
    WHERE j.id = jobs.id
    RETURNING j.*;
$$;


--
-- Name: notify_new_jobs(); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.notify_new_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NEW.run_at <= now() THEN
        PERFORM pg_notify(
            'apalis::job::insert',
            json_build_object(
                'job_type', NEW.job_type,
                'id', NEW.id,
                'run_at', NEW.run_at
            )::text
        );
    END IF;
    RETURN NEW;
END;
$$;


--
-- Name: push_job(text, json, text, timestamp with time zone, integer, integer); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.push_job(job_type text, job json DEFAULT NULL::json, status text DEFAULT 'Pending'::text, run_at timestamp with time zone DEFAULT now(), max_attempts integer DEFAULT 25, priority integer DEFAULT 0) RETURNS apalis.jobs
    LANGUAGE plpgsql
    AS $$

        DECLARE
            v_job_row apalis.jobs;
            v_job_id text;

        BEGIN
        IF job_type is not NULL and length(job_type) > 512 THEN raise exception 'Job_type is too long (max length: 512).' USING errcode = 'APAJT';
        END IF;

        IF max_attempts < 1 THEN raise exception 'Job maximum attempts must be at least 1.' USING errcode = 'APAMA';
        end IF;

        SELECT
            apalis.generate_ulid() INTO v_job_id;
        INSERT INTO
            apalis.jobs
        VALUES
            (
                job,
                v_job_id,
                job_type,
                status,
                0,
                max_attempts,
                run_at,
                NULL,
                NULL,
                NULL,
                NULL,
                priority
            )
            returning * INTO v_job_row;
            RETURN v_job_row;
END;
$$;


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: workers; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis.workers (
    id text NOT NULL,
    worker_type text NOT NULL,
    storage_name text NOT NULL,
    layers text DEFAULT ''::text NOT NULL,
    last_seen timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone
);


--
-- Name: alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alerts (
    target text NOT NULL,
    key text NOT NULL,
    firing bigint NOT NULL,
    unread bigint NOT NULL,
    received_at bigint NOT NULL,
    incident_id text,
    body text NOT NULL,
    fingerprint text,
    starts_at bigint,
    untold_since bigint,
    listed bigint DEFAULT 0 NOT NULL,
    sender_group text DEFAULT ''::text NOT NULL,
    is_cut bigint DEFAULT 0 NOT NULL
);


--
-- Name: audit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit (
    id bigint NOT NULL,
    "time" bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    incident_id text,
    detail text NOT NULL
);


--
-- Name: audit_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: audit_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.audit_id_seq OWNED BY public.audit.id;


--
-- Name: changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.changes (
    target text NOT NULL,
    "time" bigint NOT NULL,
    key text NOT NULL,
    body text NOT NULL
);


--
-- Name: confirmed; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.confirmed (
    incident_id text NOT NULL,
    target text NOT NULL,
    leader text NOT NULL,
    opened_at bigint NOT NULL,
    body text NOT NULL
);


--
-- Name: details; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.details (
    incident_id text NOT NULL,
    report text NOT NULL,
    course text NOT NULL,
    picture text NOT NULL
);


--
-- Name: folders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.folders (
    incident_id text NOT NULL,
    archive bytea NOT NULL
);


--
-- Name: forkdx; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.forkdx (
    version bigint NOT NULL,
    probed_at bigint NOT NULL
);


--
-- Name: incidents; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.incidents (
    id text NOT NULL,
    target text NOT NULL,
    urgency bigint NOT NULL,
    opened_at bigint NOT NULL,
    resolved_at bigint,
    summary text NOT NULL,
    body text NOT NULL,
    severity bigint
);


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases (
    name text NOT NULL,
    holder text NOT NULL,
    ends_at bigint NOT NULL
);


--
-- Name: model_spend; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.model_spend (
    day text NOT NULL,
    tokens bigint NOT NULL,
    cost double precision NOT NULL
);


--
-- Name: noise; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.noise (
    id text NOT NULL,
    target text NOT NULL,
    ends_at bigint NOT NULL,
    body text NOT NULL
);


--
-- Name: outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.outbox (
    id bigint NOT NULL,
    receiver text NOT NULL,
    incident_id text NOT NULL,
    dedup_key text NOT NULL,
    state text NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL,
    due_at bigint NOT NULL,
    error text,
    thread text,
    body text NOT NULL,
    is_urgent bigint DEFAULT 0 NOT NULL,
    is_unfit bigint DEFAULT 0 NOT NULL,
    failing_since bigint,
    taken_until bigint DEFAULT 0 NOT NULL
);


--
-- Name: outbox_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: outbox_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.outbox_id_seq OWNED BY public.outbox.id;


--
-- Name: receivers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receivers (
    name text NOT NULL,
    place text NOT NULL
);


--
-- Name: silences; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.silences (
    id text NOT NULL,
    ends_at bigint NOT NULL,
    body text NOT NULL
);


--
-- Name: targets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.targets (
    name text NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    past text DEFAULT '[]'::text NOT NULL,
    began_at bigint DEFAULT 0 NOT NULL,
    began_for bigint DEFAULT 0 NOT NULL,
    state text,
    last_cycle bigint,
    coverage text
);


--
-- Name: tickets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tickets (
    key text NOT NULL,
    proof text NOT NULL,
    ends_at bigint NOT NULL
);


--
-- Name: audit id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit ALTER COLUMN id SET DEFAULT nextval('public.audit_id_seq'::regclass);


--
-- Name: outbox id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox ALTER COLUMN id SET DEFAULT nextval('public.outbox_id_seq'::regclass);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
20220530084123	jobs workers	2027-01-02 20:20:13.153962+00	t	\\xd0839c6f57a379769dc27ccd581feb3d2709239c8f138e05271c9e3c760c4517a78a4d8912ab3d63b074b28d15ec74e9	9616359
20220709210445	add job fn	2027-01-02 20:20:13.164107+00	t	\\x14f906e53a627f1b27996e74e8e69dbc29ee70519e7af4f0032a27c75ed706a34af8bafecc8f8572855f314cbc5a7ba9	793208
20230330210841	replace add job fn	2027-01-02 20:20:13.165228+00	t	\\xd9b6e57e6de60db1647e2447cf36bf0eafbec266f1d482bd196affc97617efbc4c07bad826706c7b3a0b3960cf9f727b	4272735
20230408110421	drop old push job	2027-01-02 20:20:13.169812+00	t	\\x3656a91fe9c652ca23df775a601409a9252357f47088d6bcf2025fda2dd67e50c99ad94d1d2ca569c91c343189c58e33	854824
20230408234928	add get jobs fn 	2027-01-02 20:20:13.170958+00	t	\\x176c3acaf1097ff45da76d4c746af766640027b6721a056b3fc3fcc4ab8192344920b4415e8dae46f5136ee223ed5f6b	683201
20240225141841	replace add job fn remove jid	2027-01-02 20:20:13.171928+00	t	\\xc53560b7a312915d696ed6c7e18bda478d9bf1278c4d59e3c53b47c45d8a903f089c728a5ff2e131cd5b629cdfe7d4cb	1078413
20250210092135	include failed in get jobs	2027-01-02 20:20:13.173303+00	t	\\x810786bd8f1007bf523bec8ed9de0a9ae789e634e5434a1a5cc9c1b766bd758b4d37912ef390dcf95e8de23910eeef55	646012
20250223193249	fix get jobs conditional	2027-01-02 20:20:13.174243+00	t	\\xcfda3f3d62b4122b6321af0e45ba162fd3ad5d07f95e4eefe858600551167e31454ebd57d45b62e880336fcfef3ef2a7	642595
20250307001101	add job priority	2027-01-02 20:20:13.175147+00	t	\\xb5d318f2da5e909d66db190f58b76ae52f6808733d2a88d180555430d28518fee783fb0ff1e1c37ed1dc79627abd9694	943811
20250404160441	cleanup old push jobs fn	2027-01-02 20:20:13.176349+00	t	\\x962242ef0971de54905cafbdefe26a3c1f32c1c52ef13b6937c2920445b1ce97cd2dcf7db9c293becc95dc55412e7a15	541526
20250722071207	improve notify	2027-01-02 20:20:13.177147+00	t	\\xb3a1f712f8fbdfe38004134d8f55e49857b764f3277f38dd9d13299d5e0afbc895005b62fa0355b8a0d8595a38be6db7	761578
20251018164839	update result	2027-01-02 20:20:13.178213+00	t	\\xe4e3d1efc77746e4db164b49017c90785613b35520da84f9a5a3f8981d60420d9dec3c94af9e8632ab711ffac7c1e199	5425838
20251018164912	add metadata	2027-01-02 20:20:13.183947+00	t	\\x803a4510201392a36e20ef81c9b05230ffa734a292c875f87ea65bc73944642b1d260a38741c4bdb88c0096338c152c0	655049
20251018165007	move to bytes	2027-01-02 20:20:13.18487+00	t	\\xdcbb8181c56cc4b9511ddc940f81f5bb9420436d0f4edf1bc9978011324e6b8d5437c50830b8651e2168608d04977272	5167102
20251018165033	add started at	2027-01-02 20:20:13.190367+00	t	\\x21b1264f3881a4cf4fb209ff2cc75c21946441691745d7cbc9ab1dd812a1e1c08648e47ea8b4de060784da581dab2246	658505
20251018165056	queue jobs	2027-01-02 20:20:13.191313+00	t	\\xdd02b7e9c23a7da0f71bff73b469c51b7305d1830e7f4bd6de083c11315e8492801e242755d9981381760a5ace6d8fe7	704933
20251018165121	notify run at	2027-01-02 20:20:13.192297+00	t	\\xa99e6c60687ec15c1bf8132763db63a0d9d18e1ee814527254fc95ee733e65bdf2f0ae64ca86cae0d1f232654d189fda	816772
20251225090252	include primary keys	2027-01-02 20:20:13.193384+00	t	\\xfd9f16bd772c5682ecb3f6b0a21efed5581a85316770ab8d620b38346e9319ae239ef784e8eb46735d6be735e7b3b5be	1861031
20260508093314	idempotency key	2027-01-02 20:20:13.195515+00	t	\\xf2686534e1abbba2fcde715c1ca724e7937a4e1f49d6a9a462ed4f1c2e8b83518f4f78868a111d6451afba770207c2d0	1232753
20260605000000	confine generate ulid to apalis	2027-01-02 20:20:13.197011+00	t	\\xc56dbd61156387934579af19b51ba95bd0cbe203f9528f0cd619c191730788858eca89044a7aa0622d308b9a3028e2c5	1337449
20260824233636	streamline indices	2027-01-02 20:20:13.198618+00	t	\\x09c57f5bd9cce210564e8b12da0520289290ad729ef4205cdd55bd2a60ac85f889df8c23b20a4a01d959f0c8b5775a6d	3668311
20260826101335	metadata hstore	2027-01-02 20:20:13.20259+00	t	\\xcc38c9e6fd38157b443f6dd584e322405d49dedfd3a60867604102078a99320f97279e6c244cb87f84152ab9be7d41be	10081872
20260902075949	remove pl in get jobs	2027-01-02 20:20:13.213093+00	t	\\x0dc0483d69bf530508d451bec9346f7d14be68c37308b130910462d130cab0827eb2825d20072105c83ae3a66ed82c6b	956024
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.jobs (job, id, job_type, status, attempts, max_attempts, run_at, last_result, lock_at, lock_by, done_at, priority, idempotency_key, metadata) FROM stdin;
\\x7b22746172676574223a2273686f70222c22647565223a313739383932313231343030307d	01MBC0YN9FHR4TS0VDRX2KEKF9	cycles	Done	1	5	2027-01-02 20:20:13+00	{"Ok": null}	2027-01-02 20:20:13.241057+00	forkdx-5cdd5a8adcf6d6ae	2027-01-02 20:20:14.214297+00	0	1798921214000:shop	
\\x7b22746172676574223a2273686f70222c22647565223a313739383932313231343839337d	01MBC0YPXF0BTABMHPCM0ED1XB	cycles	Done	1	5	2027-01-02 20:20:14+00	{"Ok": null}	2027-01-02 20:20:15.245284+00	forkdx-5cdd5a8adcf6d6ae	2027-01-02 20:20:15.289974+00	0	1798921214893:shop	
\\x7b22746172676574223a2273686f70222c22647565223a313739383932313231363030307d	01MBC0YQAAV3M40YBCR03XTRRW	cycles	Done	1	5	2027-01-02 20:20:15+00	{"Ok": null}	2027-01-02 20:20:15.312186+00	forkdx-5cdd5a8adcf6d6ae	2027-01-02 20:20:16.048351+00	0	1798921216000:shop	
\.


--
-- Data for Name: workers; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.workers (id, worker_type, storage_name, layers, last_seen, started_at) FROM stdin;
forkdx-5cdd5a8adcf6d6ae	cycles	PgStorage	tower::limit::concurrency::service::ConcurrencyLimit<apalis_core::task::data::AddExtension<apalis_core::worker::lifecycle::LifecycleService<apalis_core::task::task_fn::TaskFn<forkdx::service::jobs::run_job, forkdx::service::jobs::Wake, apalis_core::task::data::Data<alloc::sync::Arc<forkdx::service::state::Service>>>>, alloc::sync::Arc<forkdx::service::state::Service>>>	2027-01-02 20:20:17.24028+00	\N
\.


--
-- Data for Name: alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alerts (target, key, firing, unread, received_at, incident_id, body, fingerprint, starts_at, untold_since, listed, sender_group, is_cut) FROM stdin;
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, "time", actor, action, incident_id, detail) FROM stdin;
1	1798921214021	forkdx	opened	inc-f63efc8f3e97	Forks disagree: latency spike on fraud, or memory pressure on ledger
2	1798921214021	forkdx	conflict	inc-f63efc8f3e97	Forks disagree: latency spike on fraud, or memory pressure on ledger
3	1798921215235	local	acknowledged	inc-f63efc8f3e97	Looking
4	1798921215300	local	decided	inc-f63efc8f3e97	memory pressure on ledger, not latency spike on fraud: It was killed for its memory
5	1798921215347	local	marked	inc-f63efc8f3e97	right, and the cause is ledger: Raised the limit
6	1798921215394	local	change	\N	ledger: Raised the memory limit
7	1798921215430	local	silenced	inc-f63efc8f3e97	sil-71712358 until 2125-07-27T20:20:15Z: Known
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.changes (target, "time", key, body) FROM stdin;
shop	1798921215394	7d8fd60f05ece379	{"time":"2027-01-02T20:20:15.394375003Z","component":"ledger","description":"Raised the memory limit"}
\.


--
-- Data for Name: confirmed; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.confirmed (incident_id, target, leader, opened_at, body) FROM stdin;
\.


--
-- Data for Name: details; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.details (incident_id, report, course, picture) FROM stdin;
inc-f63efc8f3e97	{"schema_version":1,"analysis":2,"cycle_id":"20270102T202016-c07037ab","started_at":"2027-01-02T20:20:16.026801387Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"memory_pressure","severity":"CRITICAL","root_cause":{"component":"ledger","summary":"Memory pressure on ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"]},"similar":[],"suspects":[{"component":"ledger","score":0.507},{"component":"fraud","score":0.558},{"component":"checkout","score":0.061},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f1:r0:d1","quote":"Roll back the last deploy or config change if memory began to climb after it."},{"source_id":"f1:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f1:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f1:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"forks":[{"index":0,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data points about as strongly at ledger.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on fraud, ledger and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"resolved_b","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"resolved_b","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f0:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f0:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f3:c1","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r4:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r4:d6","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r1:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","digest":"e388a48571bff9e4","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f1:r1:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r2:d6","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r1:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r2:d6","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","digest":"139629957a5237a2","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","digest":"46c07c28f575bb46","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r2:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","digest":"d4bea4094fdcec9f","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r0:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}}	{"onset":"2026-05-12T03:42:00Z","last_seen":"2026-05-12T03:59:00Z","baseline":{"checkout_cpu-percent":[[1778554800000,29.8],[1778554860000,29.5],[1778554920000,30.9],[1778554980000,30.3],[1778555040000,30.5],[1778555100000,30.8],[1778555160000,30.6],[1778555220000,29.3],[1778555280000,29.4],[1778555340000,29.6],[1778555400000,30.9],[1778555460000,29.5],[1778555520000,30.6],[1778555580000,30.1],[1778555640000,29.5],[1778555700000,29.4],[1778555760000,30.8],[1778555820000,29.4],[1778555880000,30.6],[1778555940000,30.4],[1778556000000,30.3],[1778556060000,29.1],[1778556120000,30.4],[1778556180000,30.6],[1778556240000,30.5],[1778556300000,30.5],[1778556360000,29.3],[1778556420000,30.8],[1778556480000,30.5],[1778556540000,30.7],[1778556600000,30.7],[1778556660000,29.8],[1778556720000,29.8],[1778556780000,30.2],[1778556840000,29.8],[1778556900000,30.1],[1778556960000,30.4],[1778557020000,30.0],[1778557080000,29.4],[1778557140000,30.5],[1778557200000,29.2],[1778557260000,30.9]],"checkout_latency-ms":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2]],"checkout_requests":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4]],"fraud_cpu-percent":[[1778554800000,39.8],[1778554860000,39.3],[1778554920000,40.2],[1778554980000,39.8],[1778555040000,40.4],[1778555100000,39.7],[1778555160000,39.2],[1778555220000,40.3],[1778555280000,39.3],[1778555340000,40.0],[1778555400000,38.8],[1778555460000,41.1],[1778555520000,38.9],[1778555580000,39.9],[1778555640000,39.6],[1778555700000,41.1],[1778555760000,39.2],[1778555820000,39.2],[1778555880000,39.9],[1778555940000,39.1],[1778556000000,40.1],[1778556060000,41.1],[1778556120000,41.1],[1778556180000,40.4],[1778556240000,40.8],[1778556300000,41.1],[1778556360000,41.0],[1778556420000,40.0],[1778556480000,38.9],[1778556540000,41.2],[1778556600000,38.9],[1778556660000,40.5],[1778556720000,41.2],[1778556780000,39.0],[1778556840000,40.9],[1778556900000,40.5],[1778556960000,38.9],[1778557020000,40.6],[1778557080000,40.1],[1778557140000,39.0],[1778557200000,40.8],[1778557260000,39.7]],"fraud_latency-ms":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2]],"fraud_memory-percent":[[1778554800000,34.1],[1778554860000,35.6],[1778554920000,35.9],[1778554980000,35.3],[1778555040000,34.0],[1778555100000,35.7],[1778555160000,35.3],[1778555220000,34.5],[1778555280000,34.2],[1778555340000,35.1],[1778555400000,35.8],[1778555460000,35.2],[1778555520000,34.3],[1778555580000,35.7],[1778555640000,34.9],[1778555700000,34.2],[1778555760000,34.0],[1778555820000,35.3],[1778555880000,34.4],[1778555940000,34.2],[1778556000000,34.4],[1778556060000,34.5],[1778556120000,35.5],[1778556180000,34.4],[1778556240000,35.2],[1778556300000,34.3],[1778556360000,34.8],[1778556420000,35.5],[1778556480000,34.3],[1778556540000,35.9],[1778556600000,36.0],[1778556660000,34.8],[1778556720000,35.6],[1778556780000,34.7],[1778556840000,34.6],[1778556900000,36.0],[1778556960000,34.2],[1778557020000,35.5],[1778557080000,34.2],[1778557140000,35.5],[1778557200000,35.1],[1778557260000,34.7]],"fraud_requests":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1]],"ledger_cpu-percent":[[1778554800000,28.8],[1778554860000,27.8],[1778554920000,27.5],[1778554980000,28.7],[1778555040000,28.7],[1778555100000,28.2],[1778555160000,27.5],[1778555220000,28.5],[1778555280000,28.4],[1778555340000,27.8],[1778555400000,27.6],[1778555460000,27.4],[1778555520000,27.8],[1778555580000,27.9],[1778555640000,28.1],[1778555700000,28.0],[1778555760000,27.3],[1778555820000,28.3],[1778555880000,28.2],[1778555940000,27.7],[1778556000000,27.3],[1778556060000,28.1],[1778556120000,28.8],[1778556180000,27.9],[1778556240000,28.2],[1778556300000,27.9],[1778556360000,27.3],[1778556420000,27.2],[1778556480000,27.7],[1778556540000,28.2],[1778556600000,27.2],[1778556660000,27.9],[1778556720000,28.8],[1778556780000,28.6],[1778556840000,28.5],[1778556900000,28.2],[1778556960000,28.2],[1778557020000,27.6],[1778557080000,28.3],[1778557140000,27.2],[1778557200000,28.6],[1778557260000,28.0]],"ledger_latency-ms":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4]],"ledger_memory-percent":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9]],"ledger_requests":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4]]},"causes":["fraud","ledger"],"components":["checkout","fraud","ledger"],"alerted":["checkout"],"kinds":["SlowCheckout on checkout"],"gauges":[{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}],"retired":[],"measured_signs":[],"watches":[{"key":"ledger: memory-percent","title":"memory on ledger","instrument":{"Gauge":{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":"Percent","full":100.0,"peak":37.64999999999999,"plateau":null,"told":37.64999999999999},{"key":"ledger: latency-ms","title":"latency on ledger","instrument":{"Gauge":{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":466.34999999999997,"plateau":466.34999999999997,"told":458.24999999999994},{"key":"checkout: latency-ms","title":"latency on checkout","instrument":{"Gauge":{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":1221.65,"plateau":1221.65,"told":1158.9499999999998},{"key":"fraud: latency-ms","title":"latency on fraud","instrument":{"Gauge":{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":572.35,"plateau":572.35,"told":572.35}],"left_out":[],"well_since":{},"explained":["SlowCheckout on checkout"],"findings":{"checkout: latency-ms":1221.65,"fraud: latency-ms":568.9499999999999,"ledger: latency-ms":466.34999999999997,"ledger: memory-percent":37.64999999999999},"fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)]","diagnosed":{"at":"2027-01-02T20:20:16.012159701Z","data_end":"2026-05-12T03:59:00Z","alerts":1,"changes":2},"model":null,"set_aside":[],"wants_diagnosis":false,"trend":{"peak":37.64999999999999,"plateau":null,"times_worse":0,"fading_since":null},"worsened":false,"news":[],"has_outrun_baseline":false,"trouble":"","degree":0,"saved_at":"2027-01-02T20:20:15.264434233Z","saved_fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)] [(Some((LatencySpike, \\"fraud\\")), Some(Low)), (Some((MemoryPressure, \\"ledger\\")), Some(Low)), (Some((MemoryPressure, \\"ledger\\")), Some(Low)), (None, None)]","healthy_cycles":0,"calm_since":null,"flaps":0,"told":{"events":2,"at":"2027-01-02T20:20:14.021380509Z","severity":"CRITICAL","verdicts":["disputed"],"conflicts":["latency spike on fraud | memory pressure on ledger"],"calm":false,"kinds":["SlowCheckout on checkout"],"silences":["sil-71712358"],"audience":["hook"],"receivers":["hook"],"subjects":{"hook":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-f63efc8f3e97"}]},"pages":{},"paged_for":{}}}	{"charts":[{"name":"fraud_latency-ms","component":"fraud","unit":"ms","baseline":79.85,"quoted":648.8,"counted":null,"points":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2],[1778557320000,645.5],[1778557380000,640.6],[1778557440000,631.3],[1778557500000,635.3],[1778557560000,623.1],[1778557620000,649.1],[1778557680000,639.7],[1778557740000,639.2],[1778557800000,628.8],[1778557860000,644.1],[1778557920000,629.2],[1778557980000,650.1],[1778558040000,630.0],[1778558100000,648.8],[1778558160000,638.8],[1778558220000,655.3],[1778558280000,627.8],[1778558340000,652.2]],"claims":["f0:c1","f0:c1","f0:c1","f0:c1","f1:c4","f2:c4","f0:c2","f0:c2"]},{"name":"ledger_memory-percent","component":"ledger","unit":"%","baseline":58.150000000000006,"quoted":95.8,"counted":null,"points":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9],[1778557320000,91.9],[1778557380000,91.3],[1778557440000,92.5],[1778557500000,91.6],[1778557560000,95.9],[1778557620000,91.5],[1778557680000,94.9],[1778557740000,92.3],[1778557800000,93.6],[1778557860000,94.2],[1778557920000,93.2],[1778557980000,91.3],[1778558040000,92.8],[1778558100000,92.7],[1778558160000,96.3],[1778558220000,96.6],[1778558280000,95.8],[1778558340000,94.0]],"claims":["f1:c1","f2:c1","f0:c4","f0:c4","f1:c1","f2:c1"]},{"name":"checkout_latency-ms","component":"checkout","unit":"ms","baseline":209.85000000000002,"quoted":1431.5,"counted":null,"points":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2],[1778557320000,1377.3],[1778557380000,1382.4],[1778557440000,1425.9],[1778557500000,1431.5],[1778557560000,1440.7],[1778557620000,1436.3],[1778557680000,1398.9],[1778557740000,1367.6],[1778557800000,1417.3],[1778557860000,1404.5],[1778557920000,1377.8],[1778557980000,1417.3],[1778558040000,1423.9],[1778558100000,1373.4],[1778558160000,1394.6],[1778558220000,1400.2],[1778558280000,1368.8],[1778558340000,1365.9]],"claims":["f0:c3","f0:c3","f1:c3","f2:c3"]},{"name":"ledger_latency-ms","component":"ledger","unit":"ms","baseline":60.05,"quoted":526.4,"counted":null,"points":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4],[1778557320000,513.8],[1778557380000,525.2],[1778557440000,533.5],[1778557500000,511.2],[1778557560000,529.1],[1778557620000,505.6],[1778557680000,531.6],[1778557740000,527.4],[1778557800000,509.5],[1778557860000,505.9],[1778557920000,508.7],[1778557980000,526.4],[1778558040000,527.8],[1778558100000,504.6],[1778558160000,516.5],[1778558220000,524.2],[1778558280000,518.3],[1778558340000,512.9]],"claims":["f1:c2","f2:c2"]},{"name":"fraud_requests","component":"fraud","unit":"","baseline":87.55,"quoted":85.6,"counted":null,"points":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1],[1778557320000,87.6],[1778557380000,88.1],[1778557440000,88.9],[1778557500000,87.6],[1778557560000,89.0],[1778557620000,88.9],[1778557680000,89.3],[1778557740000,87.1],[1778557800000,85.5],[1778557860000,86.3],[1778557920000,87.2],[1778557980000,86.7],[1778558040000,87.6],[1778558100000,86.3],[1778558160000,85.1],[1778558220000,87.4],[1778558280000,85.0],[1778558340000,85.6]],"claims":["f3:c1"]},{"name":"ledger_requests","component":"ledger","unit":"","baseline":84.69999999999999,"quoted":82.4,"counted":null,"points":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4],[1778557320000,83.6],[1778557380000,83.4],[1778557440000,82.4],[1778557500000,81.7],[1778557560000,81.5],[1778557620000,82.4],[1778557680000,84.0],[1778557740000,82.4],[1778557800000,84.2],[1778557860000,83.0],[1778557920000,81.7],[1778557980000,85.7],[1778558040000,83.7],[1778558100000,84.5],[1778558160000,85.0],[1778558220000,82.4],[1778558280000,82.1],[1778558340000,83.8]],"claims":["f3:c2"]},{"name":"checkout_requests","component":"checkout","unit":"","baseline":90.25,"quoted":87.3,"counted":null,"points":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4],[1778557320000,90.9],[1778557380000,86.3],[1778557440000,91.0],[1778557500000,90.3],[1778557560000,87.3],[1778557620000,86.5],[1778557680000,87.5],[1778557740000,89.1],[1778557800000,87.3],[1778557860000,90.3],[1778557920000,89.9],[1778557980000,91.2],[1778558040000,88.9],[1778558100000,89.8],[1778558160000,86.9],[1778558220000,90.0],[1778558280000,90.4],[1778558340000,91.5]],"claims":["f3:c3"]}],"calls":[["checkout","fraud"],["checkout","ledger"],["checkout","receipts"]],"changes":[{"time":"2026-05-12T03:41:00Z","component":"fraud","description":"deploy 7.3.1 with a new scoring model"},{"time":"2027-01-02T20:20:15.394375003Z","component":"ledger","description":"Raised the memory limit"}],"fork_seconds":[0.005913323,0.007823075,0.005809197,0.003077724],"advice":[[{"anomaly_type":"latency_spike","component":"fraud"},{"steps":[{"source_id":"f0:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f0:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f0:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f0:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"sources":[{"source_id":"f0:r0:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}]}],[{"anomaly_type":"memory_pressure","component":"ledger"},{"steps":[{"source_id":"f1:r0:d1","quote":"Roll back the last deploy or config change if memory began to climb after it."},{"source_id":"f1:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f1:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f1:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"sources":[{"source_id":"f1:r0:d1","retrieved_at":"2027-01-02T20:20:16.026801387Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}]}]],"imprint":{"troubles":{"checkout: latency":0.8209783155776735,"fraud: a change":0.6981013132072158,"fraud: latency":0.6977587033207354,"ledger: latency":0.671081912702159,"ledger: memory":0.8538881782367715},"scores":{"checkout":0.06101842922728246,"fraud":0.5576175460327895,"ledger":0.5070527771178351},"kinds":{"checkout":"latency_spike","fraud":"latency_spike","ledger":"memory_pressure"}}}
\.


--
-- Data for Name: folders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.folders (incident_id, archive) FROM stdin;
inc-f63efc8f3e97	\\x1f8b08000000000004ffed9b4d6f1c49728675d6af68e81cd39b9991911fbc19031818c0b0017b4f63180b826acfc8e697c9d60e0463fffb3e51d5d514b35873d9a5761743426a7557653df9c61b1159c9127973383e7cba7adc5f3dfef1dd6b7d05be4ace2b3c87f91393467b174d634966b5d6771c2c457535fe550e7c7e3c5e3eec76afc2fe07801e3fdd1ce4eae7c3d5ffde7d3efee1eafef377f78787abc3edf1e9e0f5e5f1707bf5e5bb9bc7a7630f87fffb7c783c3ecaf5e1e34f878767175ecf876e0e37770f5fceb8d3d1af60a72367d47f3f5c7efef88c341f1940f3c1af38f38133e6e17075f8747f7c7c463a1f7cbaee7d0aa97c17ecbb987e1ff42204fefc28a9ef9ba450f7459abfa4c6676b7cb42e2df1affa08cdfb28b572ae55e97b9dae1b8971211a44636c8f5c9ffc2aeb7b13b0595ad92781a9a2c6d9daf8c831159f58c3be8ed4345139d325c5c4d43d701d5413a82a2582467b921c60414578e45d739d5cd4f779647af83f0a4c95143ab89eb880d8ab20b20960209563286dae54a5763e36db57944ed43252f3a294f827a528a832530b93403569997728cda2595a90d6f8dcf6ddd5b491680bb1a1b311670f8c86985ca212bbfba9ee67152247db448c8b461d8965211649b1101139025e615b256585eb8bf392f3549aa7108d5dba502bab98ebc4e38c4a0a4a184bcc26f092948060f25b3c3b2ad491b993dde38e5452f4b8572adb42cd50b35bde7921ee2ce4c79c1a854a243b13330975946572a753a964d6c6c8fbc22c302ba1a294b7fe0ea5518a1329af1c0427a3906f1394eba2320fc438771073614d548fbd723d95593cf63811131369f317e38586f25920aabb5947e2b30e72654494056296a97870134d89a972f4308d0412396e16de358ea366a5335d8430557b91844e93b9da9d0f350a96aa34dd6741691772a4a7e80d624337d4346ad5851a9deaccea4abbc0548189aa4cf2c9114c237fac1f1c2b4fcc3632f3c4a49a4c52c88444756621ef882c783b538d77508b2b05181cd8b0a30b57ae98b63001b1ce99b056e03e4dded0c4ea11bd274d66477dd259a7a1bd818699479d6562e20aad1333bd03738a5e3df358d0d04eed14416742a7b4e4f31a99c7aebe4f23f1dc4799c83bd3127912225799fdec0438ad3e33d1f0800a6dde477830e7288ed4b98fd05924b122153ac499c999265413d71b60981d9554400b1e8dc1f3d8b972e5675f6277a55e4328c5868a9936e5c85bb5a9471e9d997c0d51417b66556264dfdba0338585a9e8348c8709be122429cf2eb76221275839a353b3538b4c1ebb52b25447eab99b22d44898743c85d57847c7eb29fe4ac04bee4d5af0cc3582f1bfc4df47eab99b10483d353c8540a6a68a3241b00aab7c3b559471961e4df3b81375a55517070a5a330a5973ebd24fae343ab308f1e7397eb24ffc86271e3f4a57ccbc300da67a721bc1a13409356542ed43c8e41a6a1356bd24acf794539ba84d70b58cf1db5754e2272f6e286b14655f11eeeb6821718ba7ca5ae2798adc4150b9e29589c74c2a897b71f38ac6840a62ce527431998f390a6b538387643a4ea9a7ee1a5739aa1393d90821148fbc733d1a935813ea9e18951ce720446d4ee44843fdc9cb3446dd2e4e6ba87b99b0b1076441ac73c7e325729413cfd6d028e82ce844485f757d3af75295140385025565ce50e323d424accc26b8995c6b77ade61ed9b2969441ab9ebba942351f8b4b1569737f3602a71b5566a5c5f77555e8a4b810fb483c77126104c3fd9ec0117d172aa9e2a8abac421d99cc397223612ab123a3efdbc89cfb88bcc3e4ae84ff958889bd092d54fc858b8b2c9117694926373152b82e8e445d7294a6b8594388bb9126e2ae8250ae578a41bb6bac5eeb1c719f3980fb236fee9f8476f11d32632b57a3d004222fdd0ba660277183c84c45a7ab3457c881b0cab89ebb278aefbfa2a0b20acc24547bc249a6203b5d609a68118848adb01bc6a3268f3ae70ea2dab3b8ce2c3df8c8468a6056c14e0819b173c63327e8f3e83afbd49523b19e9c8467340e6b51f4b5a8b846d2d30979aeca80aca983e025417726df1ef9486c13d1d58b577a758dc9e35697d7854a474f46237147cf0fb8e0739b4fc60dd1af1da97da212b9490a9ee91e7c642540828e4e251be62211657b93167d663ba95ce5278789c85c889b578ee64467434cc2da1185d55d3d3f4d883d7aff149962f7bcbb9a41679efb87335dfc3e9c5c43267aa18eba1b90056616eec355e89f3ad726d1447a32097a6c64cefda3917a89ca96451d0adfa5f68868a3ab584dd5a377a552f2e440e540f76d771d91a7068af46154f6aaa82aa480ea3401a962c9b096d46797aa2eb5800d10a71ae9aeb48fd83c798ad2243143a0e6a20f4cbe69343155266c8940883f39344961b80ad0bea42a8e585bb01d2cc34df04b05b55d505bc46274b59102a2f08b902c0a8d579dd711cf2c39d1115c4e60b01463f5c10bd6dc57b2113d4126da846ca994a4546e635efed130024fede4498959dd52564673a5ea4a4d8c45b5b0beb905cde5665e4aeed0260b4e759546703b29254951bbc7c30209d8c7f7ec5af10570462939426b9182c9c4d4b9c6ff62808dd8535b45dc8b5a2a57369742dcd553a6622cfdf9acd74d98b0c9ad8a546c14c6f6016b61561bd01573ac0840adfad0245d99c5b8ff9b77421244f292298c921aab19edc519ae7c091c6770c4ae98f9bec1a407e80c2d820d69f2b74b5351d73a799b194c1614b54c1456f7274b0b54257a7fd14adde76f68ea8a35c68a53bd0e2a5868b85ba53069721b12e0f8529799cee040b2e36c03d59adc06c444745b2a9c23e2eae07c2a310bcc81e20a383958477ff3c5698fa2542e1549c4cd1577e9090b8da41184123eed00d6a46870ad851ec398b07af862e71e2b6e82baac0e8a20a3432bce6612c7e265b2a42cb1223406a1552730a3d3a8f5d4630133a9dc895126ada8ebc54de0e984499bb0d9ef8305d1c8375ce8b84fdde6117aeab380cc984360540f925c0bc842d5660eb5c469ad4cc64a90a498311b8598a73be1ba0edae26ac78232c17c02828ad28d382d3627248421314e5a67ab8df0a72571a5f4dc61e650430c356002b448cf627cb3d6a957e8b8dabc020a4a93cb37fc9ea0e5fd3fc0f3d6bf3789d7773f3dfe6e79febbe7d32b080c7c95bcf5fc3f68b43c3effaf35d92b287901f91b7ffe9f421a1e82db8fbb1ffef59fff6d77f7f0f1f0b08b9aeaeef2eaea707f3c7c1cd697102ff2f3d1bda5cdc17a919e0f8ea16e8fb68b308c8e396eb2cb2824a69a3747b795124d9becc85d7a5412748b1d5796c49437a38c2f7812b795ac3ce9da3685ac2c69c93607af1c696553465a19d2b56c91d3da8f689b7ea4951f2df74df4ca8e187e65f4ca8f185ad864af0d499b427465484cbf327aed48daf64fd78e84cdc2d6171cd96e315d3b92b61dd1b52365b39ef2ca91bedd04796d48889b66e7952131c66d212f38d2367b26af1d618ddaaa91bc7224f2cdccd6685b5bd237cbcfd696a86e8f5e59d2f26643dae088aff0ba5951b67644c366fbdada91645f2d95efdebefeee1c60c7f7f8bbf97fe25f69f7f7ee5de0ab6cefff52c9b6daff6929dfc6abb7fddfc6feeffeee912ddfee707b7cf8b2633fd5d6bb3f5b3646cfc76a8ce358bd38ef1487b116c6b176a12f727b2ae3d07a71de530ed8ace3d87e115fc4b69c86a1313e6d3e9f63636ce3d874b1e542ade3d8bce5426c611c5bb65c287d1cda365dd0388c65f3f6b20b31581ec7a62d1b52abe358ddb221c6516fb24d1b521bb975c386985a19c7f60d1f7ad061a8c68d62e8b98f43f5e2fc9dc8f362082d8d63f3b60ba3daafb75fcfb9b18491db365d28a3861c365c883c571ab8396dd810d7b1e5bce5838630726dcb8750c62acb75ab1a525fc5d6377c68692c748b172f2f0deb0c9b6eb9a0ad0d917dbd7d1ab2b66a772b5b2ea4f5d8b6e942b2d77cae75bcbbbf630ff0e5357f0094db3f79df7cfe1342adabfb7fc8fa76ffff060e5c5d5e5f1f1e64fae7f07e791078fab1cea7cfd3cf583e7d5c7e9cf2352bf31b04ff36c5bbab9f2f6f7f3afc2d7ffe3b84a879ecff62357e9becfcc6f7fff3cf7fdfdddcdfddb2d3978f87c7ab874ff7c74f77b7c39d2fc7e9ff7da6858061f7d7775f7675affbb8fbe5d3f1e7dde5eef6f0cbeef1eaeee1d3ed4fbb9bbb8f87ebf7df26816fb3fc250e5c5e1f1e8efbff79bcbbfd4b28bf7e6de0ab6c7fff1f34acfb3ff34ce0d7a97fa5b3bff1fefffff7bbdd87a9081e3f5cecfe934fbb9d1fdbf1f5c17f35e6f8f887cb23a73ea490be7a5290cd97830f325d00e2f6f2e6e0a3fee3faee97ef7f3e4cbf4ef274f66a59607cc8b2c9783a7d33fd12929f7bfaf58ca7b38f873f1e1e3e1dbff8f9effffd87dffff0fd3ffdcb8769de3ff1fa5feffff457aa8437cc9b036f0ebc39f09b72e0cf521dcfa9003a0000
\.


--
-- Data for Name: forkdx; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.forkdx (version, probed_at) FROM stdin;
4	0
\.


--
-- Data for Name: incidents; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.incidents (id, target, urgency, opened_at, resolved_at, summary, body, severity) FROM stdin;
inc-f63efc8f3e97	shop	1	1798921214021	\N	inc-f63efc8f3e97 memory pressure on ledger, decided by local ledger slowcheckout checkout fraud	{"id":"inc-f63efc8f3e97","target":"shop","kind":"fault","status":"ongoing","severity":"CRITICAL","summary":"Memory pressure on ledger, decided by local","component":"ledger","needs_decision":false,"opened_at":"2027-01-02T20:20:14.021380509Z","updated_at":"2027-01-02T20:20:16.012159701Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":{"by":"local","at":"2027-01-02T20:20:15.23555544Z","note":"Looking"},"decisions":[{"chosen":"memory pressure on ledger","rejected":"latency spike on fraud","component":"ledger","cause":{"anomaly_type":"memory_pressure","component":"ledger"},"ruled_out":[{"anomaly_type":"latency_spike","component":"fraud"}],"by":"local","at":"2027-01-02T20:20:15.300809678Z","note":"It was killed for its memory"}],"feedback":{"diagnosis":"right","component":"ledger","anomaly_type":"memory_pressure","by":"local","at":"2027-01-02T20:20:15.34705627Z","note":"Raised the limit"}}	3
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (name, holder, ends_at) FROM stdin;
8d9001d32c6a703d	148d25f53df0eb5b	1798921218481
\.


--
-- Data for Name: model_spend; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.model_spend (day, tokens, cost) FROM stdin;
\.


--
-- Data for Name: noise; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.noise (id, target, ends_at, body) FROM stdin;
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.outbox (id, receiver, incident_id, dedup_key, state, attempts, due_at, error, thread, body, is_urgent, is_unfit, failing_since, taken_until) FROM stdin;
2	hook	inc-f63efc8f3e97	inc-f63efc8f3e97:2:conflict	pending	0	1798921214021	\N	\N	{"event":"conflict","dedup_key":"inc-f63efc8f3e97:2:conflict","incident_id":"inc-f63efc8f3e97","url":"http://127.0.0.1:17878/incidents/inc-f63efc8f3e97","incident":{"id":"inc-f63efc8f3e97","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: latency spike on fraud, or memory pressure on ledger","component":"fraud","needs_decision":true,"opened_at":"2027-01-02T20:20:14.021380509Z","updated_at":"2027-01-02T20:20:14.021380509Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":2,"cycle_id":"20270102T202014-b4fd7b5d","started_at":"2027-01-02T20:20:14.174762892Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"latency_spike","severity":"CRITICAL","root_cause":{"component":"fraud","summary":"Forks disagree: latency spike on fraud, or memory pressure on ledger","confidence":"LOW","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data points about as strongly at ledger.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"fraud","score":0.558},{"component":"ledger","score":0.507},{"component":"checkout","score":0.061},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f0:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f0:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f0:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"forks":[{"index":0,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data points about as strongly at ledger.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on fraud, ledger and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f0:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f0:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f3:c1","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r4:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r4:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r1:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","digest":"e388a48571bff9e4","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f1:r1:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r2:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r1:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r2:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","digest":"139629957a5237a2","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","digest":"46c07c28f575bb46","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","digest":"d4bea4094fdcec9f","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-f63efc8f3e97"}],"alerts_are_new":false}	0	0	\N	0
1	hook	inc-f63efc8f3e97	inc-f63efc8f3e97:1:opened	pending	4	1798921218559	Connection refused (os error 111)	\N	{"event":"opened","dedup_key":"inc-f63efc8f3e97:1:opened","incident_id":"inc-f63efc8f3e97","url":"http://127.0.0.1:17878/incidents/inc-f63efc8f3e97","incident":{"id":"inc-f63efc8f3e97","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: latency spike on fraud, or memory pressure on ledger","component":"fraud","needs_decision":true,"opened_at":"2027-01-02T20:20:14.021380509Z","updated_at":"2027-01-02T20:20:14.021380509Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":2,"cycle_id":"20270102T202014-b4fd7b5d","started_at":"2027-01-02T20:20:14.174762892Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"latency_spike","severity":"CRITICAL","root_cause":{"component":"fraud","summary":"Forks disagree: latency spike on fraud, or memory pressure on ledger","confidence":"LOW","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data points about as strongly at ledger.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"fraud","score":0.558},{"component":"ledger","score":0.507},{"component":"checkout","score":0.061},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f0:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f0:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f0:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"forks":[{"index":0,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data points about as strongly at ledger.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data points about as strongly at fraud.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on fraud, ledger and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f0:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f0:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f1:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f3:c1","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r4:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r4:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r1:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","digest":"e388a48571bff9e4","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f1:r1:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r2:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r2:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r1:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","digest":"402004eec39c27f9","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r2:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r2:d6","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","raw_output":"checkout calls ledger"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","digest":"ab987ca1521114a6","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","digest":"5a2e836bd1267073","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","raw_output":"checkout calls fraud"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","digest":"139629957a5237a2","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","digest":"46c07c28f575bb46","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r2:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","digest":"d4bea4094fdcec9f","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-02T20:20:14.174762892Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-f63efc8f3e97"}],"alerts_are_new":true}	1	0	1798921214224	0
\.


--
-- Data for Name: receivers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receivers (name, place) FROM stdin;
hook	webhook-ea85d1
\.


--
-- Data for Name: silences; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.silences (id, ends_at, body) FROM stdin;
sil-71712358	4909321215430	{"id":"sil-71712358","target":null,"incident_id":"inc-f63efc8f3e97","labels":{},"ends_at":"2125-07-27T20:20:15.430857159Z","by":"local","at":"2027-01-02T20:20:15.430857159Z","note":"Known"}
\.


--
-- Data for Name: targets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.targets (name, version, past, began_at, began_for, state, last_cycle, coverage) FROM stdin;
shop	7	[]	1798921216001	1798921216000	incident	1798921216012	{"series":13,"log_entries":69,"spans":0,"cluster_objects":0,"blind_spots":[],"notes":[]}
\.


--
-- Data for Name: tickets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tickets (key, proof, ends_at) FROM stdin;
\.


--
-- Name: audit_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_id_seq', 7, true);


--
-- Name: outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.outbox_id_seq', 2, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: workers workers_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);


--
-- Name: alerts alerts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (target, key);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: changes changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (target, "time", key);


--
-- Name: confirmed confirmed_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.confirmed
    ADD CONSTRAINT confirmed_pkey PRIMARY KEY (incident_id);


--
-- Name: details details_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.details
    ADD CONSTRAINT details_pkey PRIMARY KEY (incident_id);


--
-- Name: folders folders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (incident_id);


--
-- Name: incidents incidents_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);


--
-- Name: model_spend model_spend_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.model_spend
    ADD CONSTRAINT model_spend_pkey PRIMARY KEY (day);


--
-- Name: noise noise_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.noise
    ADD CONSTRAINT noise_pkey PRIMARY KEY (id);


--
-- Name: outbox outbox_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


--
-- Name: receivers receivers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receivers
    ADD CONSTRAINT receivers_pkey PRIMARY KEY (name);


--
-- Name: silences silences_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.silences
    ADD CONSTRAINT silences_pkey PRIMARY KEY (id);


--
-- Name: targets targets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.targets
    ADD CONSTRAINT targets_pkey PRIMARY KEY (name);


--
-- Name: tickets tickets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (key);


--
-- Name: idx_apalis_jobs_fetch_partial; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_jobs_fetch_partial ON apalis.jobs USING btree (job_type, priority DESC, run_at) WHERE ((status = 'Pending'::text) OR ((status = 'Failed'::text) AND (attempts < max_attempts)));


--
-- Name: idx_apalis_jobs_lock_by; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_jobs_lock_by ON apalis.jobs USING btree (lock_by);


--
-- Name: idx_apalis_workers_last_seen; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_workers_last_seen ON apalis.workers USING btree (last_seen);


--
-- Name: idx_apalis_workers_worker_type; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_workers_worker_type ON apalis.workers USING btree (worker_type);


--
-- Name: idx_jobs_idempotency_key; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX idx_jobs_idempotency_key ON apalis.jobs USING btree (job_type, idempotency_key);


--
-- Name: lidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX lidx ON apalis.jobs USING btree (lock_by);


--
-- Name: lsidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX lsidx ON apalis.workers USING btree (last_seen);


--
-- Name: unique_job_id; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX unique_job_id ON apalis.jobs USING btree (id);


--
-- Name: unique_worker_id; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX unique_worker_id ON apalis.workers USING btree (id);


--
-- Name: wtidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX wtidx ON apalis.workers USING btree (worker_type);


--
-- Name: alerts_by_fingerprint; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alerts_by_fingerprint ON public.alerts USING btree (target, fingerprint, starts_at);


--
-- Name: alerts_by_incident; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alerts_by_incident ON public.alerts USING btree (incident_id);


--
-- Name: alerts_cut; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alerts_cut ON public.alerts USING btree (sender_group) WHERE (is_cut = 1);


--
-- Name: alerts_live; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alerts_live ON public.alerts USING btree (target) WHERE ((firing = 1) OR (unread = 1));


--
-- Name: alerts_overdue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alerts_overdue ON public.alerts USING btree (untold_since) WHERE (unread = 1);


--
-- Name: audit_by_incident; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_incident ON public.audit USING btree (incident_id, id);


--
-- Name: confirmed_by_leader; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX confirmed_by_leader ON public.confirmed USING btree (target, leader, opened_at DESC);


--
-- Name: incidents_by_severity; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX incidents_by_severity ON public.incidents USING btree (urgency, severity DESC, opened_at DESC, id);


--
-- Name: incidents_by_target; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX incidents_by_target ON public.incidents USING btree (target, urgency, opened_at DESC, id);


--
-- Name: incidents_in_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX incidents_in_order ON public.incidents USING btree (urgency, opened_at DESC, id, summary);


--
-- Name: outbox_by_incident; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_by_incident ON public.outbox USING btree (incident_id);


--
-- Name: outbox_by_receiver; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_by_receiver ON public.outbox USING btree (receiver, state, due_at);


--
-- Name: outbox_by_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_by_state ON public.outbox USING btree (state, receiver, incident_id, id);


--
-- Name: jobs notify_workers; Type: TRIGGER; Schema: apalis; Owner: -
--

CREATE TRIGGER notify_workers AFTER INSERT ON apalis.jobs FOR EACH ROW EXECUTE FUNCTION apalis.notify_new_jobs();


--
-- Name: jobs fk_worker_lock_by; Type: FK CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.jobs
    ADD CONSTRAINT fk_worker_lock_by FOREIGN KEY (lock_by) REFERENCES apalis.workers(id);


--
-- PostgreSQL database dump complete
--


