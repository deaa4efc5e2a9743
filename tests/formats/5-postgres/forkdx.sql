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
20220530084123	jobs workers	2027-01-04 17:43:17.485183+00	t	\\xd0839c6f57a379769dc27ccd581feb3d2709239c8f138e05271c9e3c760c4517a78a4d8912ab3d63b074b28d15ec74e9	8389513
20220709210445	add job fn	2027-01-04 17:43:17.494109+00	t	\\x14f906e53a627f1b27996e74e8e69dbc29ee70519e7af4f0032a27c75ed706a34af8bafecc8f8572855f314cbc5a7ba9	817319
20230330210841	replace add job fn	2027-01-04 17:43:17.495218+00	t	\\xd9b6e57e6de60db1647e2447cf36bf0eafbec266f1d482bd196affc97617efbc4c07bad826706c7b3a0b3960cf9f727b	3445629
20230408110421	drop old push job	2027-01-04 17:43:17.49895+00	t	\\x3656a91fe9c652ca23df775a601409a9252357f47088d6bcf2025fda2dd67e50c99ad94d1d2ca569c91c343189c58e33	768195
20230408234928	add get jobs fn 	2027-01-04 17:43:17.499988+00	t	\\x176c3acaf1097ff45da76d4c746af766640027b6721a056b3fc3fcc4ab8192344920b4415e8dae46f5136ee223ed5f6b	736368
20240225141841	replace add job fn remove jid	2027-01-04 17:43:17.500995+00	t	\\xc53560b7a312915d696ed6c7e18bda478d9bf1278c4d59e3c53b47c45d8a903f089c728a5ff2e131cd5b629cdfe7d4cb	970587
20250210092135	include failed in get jobs	2027-01-04 17:43:17.502224+00	t	\\x810786bd8f1007bf523bec8ed9de0a9ae789e634e5434a1a5cc9c1b766bd758b4d37912ef390dcf95e8de23910eeef55	607336
20250223193249	fix get jobs conditional	2027-01-04 17:43:17.503092+00	t	\\xcfda3f3d62b4122b6321af0e45ba162fd3ad5d07f95e4eefe858600551167e31454ebd57d45b62e880336fcfef3ef2a7	693785
20250307001101	add job priority	2027-01-04 17:43:17.504015+00	t	\\xb5d318f2da5e909d66db190f58b76ae52f6808733d2a88d180555430d28518fee783fb0ff1e1c37ed1dc79627abd9694	913883
20250404160441	cleanup old push jobs fn	2027-01-04 17:43:17.505174+00	t	\\x962242ef0971de54905cafbdefe26a3c1f32c1c52ef13b6937c2920445b1ce97cd2dcf7db9c293becc95dc55412e7a15	518533
20250722071207	improve notify	2027-01-04 17:43:17.505913+00	t	\\xb3a1f712f8fbdfe38004134d8f55e49857b764f3277f38dd9d13299d5e0afbc895005b62fa0355b8a0d8595a38be6db7	713344
20251018164839	update result	2027-01-04 17:43:17.506847+00	t	\\xe4e3d1efc77746e4db164b49017c90785613b35520da84f9a5a3f8981d60420d9dec3c94af9e8632ab711ffac7c1e199	4756434
20251018164912	add metadata	2027-01-04 17:43:17.51195+00	t	\\x803a4510201392a36e20ef81c9b05230ffa734a292c875f87ea65bc73944642b1d260a38741c4bdb88c0096338c152c0	603460
20251018165007	move to bytes	2027-01-04 17:43:17.512777+00	t	\\xdcbb8181c56cc4b9511ddc940f81f5bb9420436d0f4edf1bc9978011324e6b8d5437c50830b8651e2168608d04977272	3935059
20251018165033	add started at	2027-01-04 17:43:17.51697+00	t	\\x21b1264f3881a4cf4fb209ff2cc75c21946441691745d7cbc9ab1dd812a1e1c08648e47ea8b4de060784da581dab2246	558413
20251018165056	queue jobs	2027-01-04 17:43:17.517752+00	t	\\xdd02b7e9c23a7da0f71bff73b469c51b7305d1830e7f4bd6de083c11315e8492801e242755d9981381760a5ace6d8fe7	765672
20251018165121	notify run at	2027-01-04 17:43:17.518745+00	t	\\xa99e6c60687ec15c1bf8132763db63a0d9d18e1ee814527254fc95ee733e65bdf2f0ae64ca86cae0d1f232654d189fda	843569
20251225090252	include primary keys	2027-01-04 17:43:17.519815+00	t	\\xfd9f16bd772c5682ecb3f6b0a21efed5581a85316770ab8d620b38346e9319ae239ef784e8eb46735d6be735e7b3b5be	1777621
20260508093314	idempotency key	2027-01-04 17:43:17.521825+00	t	\\xf2686534e1abbba2fcde715c1ca724e7937a4e1f49d6a9a462ed4f1c2e8b83518f4f78868a111d6451afba770207c2d0	1056386
20260605000000	confine generate ulid to apalis	2027-01-04 17:43:17.523134+00	t	\\xc56dbd61156387934579af19b51ba95bd0cbe203f9528f0cd619c191730788858eca89044a7aa0622d308b9a3028e2c5	1120421
20260824233636	streamline indices	2027-01-04 17:43:17.524484+00	t	\\x09c57f5bd9cce210564e8b12da0520289290ad729ef4205cdd55bd2a60ac85f889df8c23b20a4a01d959f0c8b5775a6d	3283467
20260826101335	metadata hstore	2027-01-04 17:43:17.528186+00	t	\\xcc38c9e6fd38157b443f6dd584e322405d49dedfd3a60867604102078a99320f97279e6c244cb87f84152ab9be7d41be	8088564
20260902075949	remove pl in get jobs	2027-01-04 17:43:17.536777+00	t	\\x0dc0483d69bf530508d451bec9346f7d14be68c37308b130910462d130cab0827eb2825d20072105c83ae3a66ed82c6b	1006521
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.jobs (job, id, job_type, status, attempts, max_attempts, run_at, last_result, lock_at, lock_by, done_at, priority, idempotency_key, metadata) FROM stdin;
\\x7b22746172676574223a2273686f70222c22647565223a313739393038343539383030307d	01MBGWRR9GA0BM6JYE2F1TNJPQ	cycles	Done	1	5	2027-01-04 17:43:17+00	{"Ok": null}	2027-01-04 17:43:17.562879+00	forkdx-5f371cf57ccc5fd4	2027-01-04 17:43:18.131156+00	0	1799084598000:shop	
\\x7b22746172676574223a2273686f70222c22647565223a313739393038343539393030307d	01MBGWRS97G8RS798K5A0FBZ0Q	cycles	Done	1	5	2027-01-04 17:43:18+00	{"Ok": null}	2027-01-04 17:43:19.554671+00	forkdx-5f371cf57ccc5fd4	2027-01-04 17:43:19.592863+00	0	1799084599000:shop	
\.


--
-- Data for Name: workers; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.workers (id, worker_type, storage_name, layers, last_seen, started_at) FROM stdin;
forkdx-5f371cf57ccc5fd4	cycles	PgStorage	tower::limit::concurrency::service::ConcurrencyLimit<apalis_core::task::data::AddExtension<apalis_core::worker::lifecycle::LifecycleService<apalis_core::task::task_fn::TaskFn<forkdx::service::jobs::run_job, forkdx::service::jobs::Wake, apalis_core::task::data::Data<alloc::sync::Arc<forkdx::service::state::Service>>>>, alloc::sync::Arc<forkdx::service::state::Service>>>	2027-01-04 17:43:21.552915+00	\N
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
1	1799084598016	forkdx	opened	inc-32ebb24a1405	Forks disagree: memory pressure on ledger, or latency spike on fraud
2	1799084598016	forkdx	conflict	inc-32ebb24a1405	Forks disagree: memory pressure on ledger, or latency spike on fraud
3	1799084598517	local	acknowledged	inc-32ebb24a1405	Looking
4	1799084598559	local	decided	inc-32ebb24a1405	latency spike on fraud, not memory pressure on ledger: It was killed for its memory
5	1799084598569	forkdx	updated	inc-32ebb24a1405	Latency spike on fraud, decided by local
6	1799084598601	local	marked	inc-32ebb24a1405	right, and the cause is fraud: Raised the limit
7	1799084598636	local	change	\N	ledger: Raised the memory limit
8	1799084598664	local	silenced	inc-32ebb24a1405	sil-ca7ae0a9 until 2125-07-29T17:43:18Z: Known
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.changes (target, "time", key, body) FROM stdin;
shop	1799084598636	6259a7239395fc26	{"time":"2027-01-04T17:43:18.636584976Z","component":"ledger","description":"Raised the memory limit"}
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
inc-32ebb24a1405	{"schema_version":1,"analysis":3,"cycle_id":"20270104T174319-f67d6ed8","started_at":"2027-01-04T17:43:19.575618233Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"latency_spike","severity":"CRITICAL","root_cause":{"component":"fraud","summary":"Latency spike on fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"]},"similar":[],"suspects":[{"component":"fraud","score":0.169},{"component":"ledger","score":0.826},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f1:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f1:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f1:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f1:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"No sign of it on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r0:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"rejected_quotes":[],"blind_spots":[],"notes":["Of 4 components, forkdx has requests for 3, latency for 4, resources for 4 and logs for 2, and no errors. It would help most to count the failed requests of fraud, or to trace it."],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}}	{"onset":"2026-05-12T03:42:00Z","last_seen":"2026-05-12T03:59:00Z","baseline":{"checkout_cpu-percent":[[1778554800000,29.8],[1778554860000,29.5],[1778554920000,30.9],[1778554980000,30.3],[1778555040000,30.5],[1778555100000,30.8],[1778555160000,30.6],[1778555220000,29.3],[1778555280000,29.4],[1778555340000,29.6],[1778555400000,30.9],[1778555460000,29.5],[1778555520000,30.6],[1778555580000,30.1],[1778555640000,29.5],[1778555700000,29.4],[1778555760000,30.8],[1778555820000,29.4],[1778555880000,30.6],[1778555940000,30.4],[1778556000000,30.3],[1778556060000,29.1],[1778556120000,30.4],[1778556180000,30.6],[1778556240000,30.5],[1778556300000,30.5],[1778556360000,29.3],[1778556420000,30.8],[1778556480000,30.5],[1778556540000,30.7],[1778556600000,30.7],[1778556660000,29.8],[1778556720000,29.8],[1778556780000,30.2],[1778556840000,29.8],[1778556900000,30.1],[1778556960000,30.4],[1778557020000,30.0],[1778557080000,29.4],[1778557140000,30.5],[1778557200000,29.2],[1778557260000,30.9]],"checkout_latency-ms":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2]],"checkout_requests":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4]],"fraud_cpu-percent":[[1778554800000,39.8],[1778554860000,39.3],[1778554920000,40.2],[1778554980000,39.8],[1778555040000,40.4],[1778555100000,39.7],[1778555160000,39.2],[1778555220000,40.3],[1778555280000,39.3],[1778555340000,40.0],[1778555400000,38.8],[1778555460000,41.1],[1778555520000,38.9],[1778555580000,39.9],[1778555640000,39.6],[1778555700000,41.1],[1778555760000,39.2],[1778555820000,39.2],[1778555880000,39.9],[1778555940000,39.1],[1778556000000,40.1],[1778556060000,41.1],[1778556120000,41.1],[1778556180000,40.4],[1778556240000,40.8],[1778556300000,41.1],[1778556360000,41.0],[1778556420000,40.0],[1778556480000,38.9],[1778556540000,41.2],[1778556600000,38.9],[1778556660000,40.5],[1778556720000,41.2],[1778556780000,39.0],[1778556840000,40.9],[1778556900000,40.5],[1778556960000,38.9],[1778557020000,40.6],[1778557080000,40.1],[1778557140000,39.0],[1778557200000,40.8],[1778557260000,39.7]],"fraud_latency-ms":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2]],"fraud_memory-percent":[[1778554800000,34.1],[1778554860000,35.6],[1778554920000,35.9],[1778554980000,35.3],[1778555040000,34.0],[1778555100000,35.7],[1778555160000,35.3],[1778555220000,34.5],[1778555280000,34.2],[1778555340000,35.1],[1778555400000,35.8],[1778555460000,35.2],[1778555520000,34.3],[1778555580000,35.7],[1778555640000,34.9],[1778555700000,34.2],[1778555760000,34.0],[1778555820000,35.3],[1778555880000,34.4],[1778555940000,34.2],[1778556000000,34.4],[1778556060000,34.5],[1778556120000,35.5],[1778556180000,34.4],[1778556240000,35.2],[1778556300000,34.3],[1778556360000,34.8],[1778556420000,35.5],[1778556480000,34.3],[1778556540000,35.9],[1778556600000,36.0],[1778556660000,34.8],[1778556720000,35.6],[1778556780000,34.7],[1778556840000,34.6],[1778556900000,36.0],[1778556960000,34.2],[1778557020000,35.5],[1778557080000,34.2],[1778557140000,35.5],[1778557200000,35.1],[1778557260000,34.7]],"fraud_requests":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1]],"ledger_cpu-percent":[[1778554800000,28.8],[1778554860000,27.8],[1778554920000,27.5],[1778554980000,28.7],[1778555040000,28.7],[1778555100000,28.2],[1778555160000,27.5],[1778555220000,28.5],[1778555280000,28.4],[1778555340000,27.8],[1778555400000,27.6],[1778555460000,27.4],[1778555520000,27.8],[1778555580000,27.9],[1778555640000,28.1],[1778555700000,28.0],[1778555760000,27.3],[1778555820000,28.3],[1778555880000,28.2],[1778555940000,27.7],[1778556000000,27.3],[1778556060000,28.1],[1778556120000,28.8],[1778556180000,27.9],[1778556240000,28.2],[1778556300000,27.9],[1778556360000,27.3],[1778556420000,27.2],[1778556480000,27.7],[1778556540000,28.2],[1778556600000,27.2],[1778556660000,27.9],[1778556720000,28.8],[1778556780000,28.6],[1778556840000,28.5],[1778556900000,28.2],[1778556960000,28.2],[1778557020000,27.6],[1778557080000,28.3],[1778557140000,27.2],[1778557200000,28.6],[1778557260000,28.0]],"ledger_latency-ms":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4]],"ledger_memory-percent":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9]],"ledger_requests":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4]]},"causes":["fraud","ledger"],"components":["checkout","fraud","ledger"],"alerted":["checkout"],"kinds":["SlowCheckout on checkout"],"gauges":[{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}],"retired":[],"measured_signs":[],"watches":[{"key":"ledger: memory-percent","title":"memory on ledger","instrument":{"Gauge":{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":"Percent","full":100.0,"peak":37.64999999999999,"plateau":null,"told":37.64999999999999},{"key":"ledger: latency-ms","title":"latency on ledger","instrument":{"Gauge":{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":466.34999999999997,"plateau":466.34999999999997,"told":458.24999999999994},{"key":"checkout: latency-ms","title":"latency on checkout","instrument":{"Gauge":{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":1221.65,"plateau":1221.65,"told":1158.9499999999998},{"key":"fraud: latency-ms","title":"latency on fraud","instrument":{"Gauge":{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":572.35,"plateau":572.35,"told":572.35}],"left_out":[],"well_since":{},"explained":["SlowCheckout on checkout"],"findings":{"checkout: latency-ms":1221.65,"fraud: latency-ms":568.9499999999999,"ledger: latency-ms":466.34999999999997,"ledger: memory-percent":37.64999999999999},"fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)]","diagnosed":{"at":"2027-01-04T17:43:19.56169043Z","data_end":"2026-05-12T03:59:00Z","alerts":1,"changes":2},"model":null,"set_aside":[],"wants_diagnosis":false,"trend":{"peak":37.64999999999999,"plateau":null,"times_worse":0,"fading_since":null},"worsened":false,"news":[],"has_outrun_baseline":false,"trouble":"","degree":0,"saved_at":"2027-01-04T17:43:19.56169043Z","saved_fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)] [(Some((MemoryPressure, \\"ledger\\")), Some(Low)), (Some((LatencySpike, \\"fraud\\")), Some(Low)), (Some((LatencySpike, \\"fraud\\")), Some(Low)), (None, None)]","healthy_cycles":0,"calm_since":null,"flaps":0,"told":{"events":3,"at":"2027-01-04T17:43:18.569592387Z","severity":"CRITICAL","verdicts":["Latency spike on fraud, decided by local","disputed"],"conflicts":["latency spike on fraud | memory pressure on ledger"],"calm":false,"kinds":["SlowCheckout on checkout"],"silences":["sil-ca7ae0a9"],"audience":["hook"],"receivers":["hook"],"subjects":{"hook":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-32ebb24a1405"}]},"pages":{},"paged_for":{}}}	{"charts":[{"name":"ledger_memory-percent","component":"ledger","unit":"%","baseline":58.150000000000006,"quoted":95.8,"counted":null,"points":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9],[1778557320000,91.9],[1778557380000,91.3],[1778557440000,92.5],[1778557500000,91.6],[1778557560000,95.9],[1778557620000,91.5],[1778557680000,94.9],[1778557740000,92.3],[1778557800000,93.6],[1778557860000,94.2],[1778557920000,93.2],[1778557980000,91.3],[1778558040000,92.8],[1778558100000,92.7],[1778558160000,96.3],[1778558220000,96.6],[1778558280000,95.8],[1778558340000,94.0]],"claims":["f0:c1","f0:c1","f0:c1","f0:c1","f1:c4","f2:c4"]},{"name":"fraud_latency-ms","component":"fraud","unit":"ms","baseline":79.85,"quoted":648.8,"counted":null,"points":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2],[1778557320000,645.5],[1778557380000,640.6],[1778557440000,631.3],[1778557500000,635.3],[1778557560000,623.1],[1778557620000,649.1],[1778557680000,639.7],[1778557740000,639.2],[1778557800000,628.8],[1778557860000,644.1],[1778557920000,629.2],[1778557980000,650.1],[1778558040000,630.0],[1778558100000,648.8],[1778558160000,638.8],[1778558220000,655.3],[1778558280000,627.8],[1778558340000,652.2]],"claims":["f1:c1","f2:c1","f0:c4","f0:c4","f1:c1","f2:c1","f1:c2","f2:c2"]},{"name":"ledger_latency-ms","component":"ledger","unit":"ms","baseline":60.05,"quoted":526.4,"counted":null,"points":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4],[1778557320000,513.8],[1778557380000,525.2],[1778557440000,533.5],[1778557500000,511.2],[1778557560000,529.1],[1778557620000,505.6],[1778557680000,531.6],[1778557740000,527.4],[1778557800000,509.5],[1778557860000,505.9],[1778557920000,508.7],[1778557980000,526.4],[1778558040000,527.8],[1778558100000,504.6],[1778558160000,516.5],[1778558220000,524.2],[1778558280000,518.3],[1778558340000,512.9]],"claims":["f0:c2","f0:c2"]},{"name":"checkout_latency-ms","component":"checkout","unit":"ms","baseline":209.85000000000002,"quoted":1431.5,"counted":null,"points":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2],[1778557320000,1377.3],[1778557380000,1382.4],[1778557440000,1425.9],[1778557500000,1431.5],[1778557560000,1440.7],[1778557620000,1436.3],[1778557680000,1398.9],[1778557740000,1367.6],[1778557800000,1417.3],[1778557860000,1404.5],[1778557920000,1377.8],[1778557980000,1417.3],[1778558040000,1423.9],[1778558100000,1373.4],[1778558160000,1394.6],[1778558220000,1400.2],[1778558280000,1368.8],[1778558340000,1365.9]],"claims":["f0:c3","f0:c3","f1:c3","f2:c3"]},{"name":"ledger_requests","component":"ledger","unit":"","baseline":84.69999999999999,"quoted":82.4,"counted":null,"points":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4],[1778557320000,83.6],[1778557380000,83.4],[1778557440000,82.4],[1778557500000,81.7],[1778557560000,81.5],[1778557620000,82.4],[1778557680000,84.0],[1778557740000,82.4],[1778557800000,84.2],[1778557860000,83.0],[1778557920000,81.7],[1778557980000,85.7],[1778558040000,83.7],[1778558100000,84.5],[1778558160000,85.0],[1778558220000,82.4],[1778558280000,82.1],[1778558340000,83.8]],"claims":["f3:c1"]},{"name":"fraud_requests","component":"fraud","unit":"","baseline":87.55,"quoted":85.6,"counted":null,"points":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1],[1778557320000,87.6],[1778557380000,88.1],[1778557440000,88.9],[1778557500000,87.6],[1778557560000,89.0],[1778557620000,88.9],[1778557680000,89.3],[1778557740000,87.1],[1778557800000,85.5],[1778557860000,86.3],[1778557920000,87.2],[1778557980000,86.7],[1778558040000,87.6],[1778558100000,86.3],[1778558160000,85.1],[1778558220000,87.4],[1778558280000,85.0],[1778558340000,85.6]],"claims":["f3:c2"]},{"name":"checkout_requests","component":"checkout","unit":"","baseline":90.25,"quoted":87.3,"counted":null,"points":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4],[1778557320000,90.9],[1778557380000,86.3],[1778557440000,91.0],[1778557500000,90.3],[1778557560000,87.3],[1778557620000,86.5],[1778557680000,87.5],[1778557740000,89.1],[1778557800000,87.3],[1778557860000,90.3],[1778557920000,89.9],[1778557980000,91.2],[1778558040000,88.9],[1778558100000,89.8],[1778558160000,86.9],[1778558220000,90.0],[1778558280000,90.4],[1778558340000,91.5]],"claims":["f3:c3"]}],"calls":[["checkout","fraud"],["checkout","ledger"],["checkout","receipts"]],"changes":[{"time":"2026-05-12T03:41:00Z","component":"fraud","description":"deploy 7.3.1 with a new scoring model"},{"time":"2027-01-04T17:43:18.636584976Z","component":"ledger","description":"Raised the memory limit"}],"fork_seconds":[0.003957482,0.004926281,0.003854704,0.002554484],"advice":[[{"anomaly_type":"memory_pressure","component":"ledger"},{"steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"sources":[{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}]}],[{"anomaly_type":"latency_spike","component":"fraud"},{"steps":[{"source_id":"f1:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f1:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f1:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f1:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"sources":[{"source_id":"f1:r0:d1","retrieved_at":"2027-01-04T17:43:19.575618233Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}]}]],"imprint":{"troubles":{"checkout: latency":0.8209783155776735,"fraud: a change":0.0,"fraud: latency":0.6977587033207354,"ledger: latency":0.671081912702159,"ledger: memory":0.8538881782367715},"scores":{"checkout":0.04825257773481343,"fraud":0.32296754691001484,"ledger":0.7069560071691988},"kinds":{"checkout":"latency_spike","fraud":"latency_spike","ledger":"memory_pressure"}}}
\.


--
-- Data for Name: folders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.folders (incident_id, archive) FROM stdin;
inc-32ebb24a1405	\\x1f8b08000000000004ffed9b4d6f1c49728675d6af68e81ceacdccc8c80fde8c010c0c60d8c07a4e63180b826a8f68f3cbecd60e0463ffbb9fa8ea6e8a59acddbd50bb8b2121b5baabb29e7ce38d88ac6489bcdd1d1eafaff6dbabfd1fdfbdd657e0abe4bcc073983f3169b477d134966a164a7dc7c152342cc6bfca812ffbc3e5e366f32aec7f00e8e1fa7627579f7757ff73ffe5f087ab872f1f1f768f57bbbbc3d3c19bcbc3eeeeeaebc7dbfdd3b1c7ddff7ed9ed0f7bb9d97dfa65f7f8ecc29bf9d0edeef6fef1eb19773cfa0dec78e48cfaafc7cb2f9f9e91e62303683ef80d673e70c63ceeae76d70f87fd33d2f9e0d375ef5348e563b08f31fd14f42204fefc2ca96f9ba450b7459abfa4c6676b7cb42e2df1affa08cddb28b572ae55e95b9dae1b89f1443488c6d81eb93ef955d6b72660b3b4b24d0253458db3b5f191632a3eb1866d1da969a272a64b8a89a97be03aa82650554a048df62439c0828af0c8bbe63ab9a86ff3c8f4f07f16982a2974703d7101b157416413c0402ac750da5ca94aed7c6cb6ad289da865a4e69352e29f94a2a0ca4c2d4c02d5a465dea1348b6669415ae373db7657d346a29d880d9d8d387b6034c4e41295d8dd4f753fab1039da26623c69d491584ec4222916222247c02b6caba4ac707d715e729e4af314a2b14b176a6511739d789c51494109e314b309bc24252098fc16cf8e0a7564ee64f7b82395143dee85ca76a266a8d92defbc107716f2634e8d4225929d8999843aca32b9d3a954326b63e4fdc42c302ba1a294b7fe0ea5518a1329af1c0427a3906f1394eb49651e8871ee20e6c29aa81e7be57a2ab378ec71222626d2e62fc60b0de5b3405477b38ec4671de4ca88280bc42c53f1e0269a1253e5e8611a092472dc2cbc6b1c47cd4267ba0861aaf622099d2673b53b1f6a142c5569bacd82d22ee4488fd11bc4866ea869d4aa276a74aa33ab2bed02530526aa32c92747308dfcb17e70ac3c31dbc8cc13936a3249211312d59985bc23b2e0ed4c35de412dae14607060c38e2e5cb960da89098875ce84b502f769f28626568fe83d69323bea93ce3a0ded0d34cc3cea2c131357689d98e91d9853f4ea99c78286766aa7083a133aa5259fd7c83c76f56d1a89e73eca44de9996c89310b9caec6727c069f5998986075468f33ec283394771a4ce7d84ce228915a9d021ce4cce34a19ab8de00c3eca8a4025af0680c9ec7ce950b3ffb297657ea3584526ca89869538ebc559b7ae4d199c9d71015b467562546f6ad0d3a533831159d86f130c1578224e5d9e5562ce4042b67746a766a91c963574a96ea483d7753841a09938ea7b01aefe8783dc65f09f8947b93163c738d60fc2ff1f7917aee2604524f0d4f2190a9a9a24c10acc22adf8e15659ca547d33cee485d68d5930305ad1985acb9f5d44fae343ab308f1e7397eb24ffc86271e3f4a17cc7c621a4cf5e436824369126aca84da8790c935d426ac7a4958ef29a736519be06a19e3b76fa8c44f5edc50d628cabe22dcd7d142e24e9e2a6b89e729720741e58257261e33a924eec5cd2b1a132a88394bd1c5643ee628ac4d0d1e92e938a59eba6b5ce4a84e4c662384503cf2cef5684c624da87b6254729c8310b53991230df5472fd31875bb38aea1ee65c2c61e9005b1ce1d8f97c8514e3c5b43a3a0b3a013217dd1f5e9dc4b55520c140a549539438d8f5093b0329be06672adddb59a7b64a7b5a40c5af5dc4d15aaf9585caa489bfbb31138dda8322b2dbeafab4227c513b18fc47327114630dcef091cd177a1922a8ebaca2ad491c99c233712a6123b32fab68dccb98fc83b4cee4af85f8998d89bd042c55fb8b8c829f2222dc9e426460ad7c591a8a71ca5296ed610e26ea489b8ab2094eb9562d0ee1aabd73a47dc670ee0fec89bfb27a15d7c87ccd8cad5283481c84bf78229d849dc203253d1e92acd1572202c32aee7ee89e2fbaf28a8ac023309d59e709229c84e1798265a0422522bec86f1a8c9a3ceb983a8f62cae334b0f3eb291229855b0134246ec9cf1cc09fa3cbace3e75e548ac4727e1198dc35a147d2d2aae91f474429eab32206bea207849d09dc9b7473e12db4474f5e2955e5d63f2b8d5e575a1d2d193d148dcd1f3032ef8dce6937143f46b476a9fa8446e928267ba071f590990a0a353c986b94844d9d6a4459fd98e2a17f9c961223217e2e695a339d1d91093b07644617557cf4f13628fde3f45a6d83defae66d099e7fee14c17bf0f27d790895ea8a3ee0664819985fb7015faa7ceb54934919e4c821e1b9973ff68a45ea2b2655187c277a93d22dae82a5653f5e85da9943c395039d07ddb5d47e4b181227d1895bd2aaa0a29a03a4d40aa5832ac25f5d9a5aa4b2d6003c4a946ba2bed23364f9ea23449cc10a8b9e803936f1a4d4c95095b2210e24f0e4d5218ae02b49f521547ac9db01d2cc34df04b05b55d505bc46274b59102a2f08b902c0a8d579dd711cf2c39d1115c8e60b01463f5c127acb9af64237a824cb409d9522949a9dcc6bcfca361041edbc99312b3baa5ac8ce64ad5959a188b6a617d730b9acbcdbc94dca14d161ceb2a8de076544a92a2768f870512b08fefd9b5e20be08c527284d622059389a9738dffc5001bb1c7b68ab817b554ae6c2e85b8aba74cc558faf359af9b3061935b15a9d8288ced03d6c2ac36a02be65811805af5a149ba328b71ff37ef842488e425531825355633da8b335cf91238cee0885d31f37d83490fd0195a041bd2e46f97a6a2ae75f23633982c286a99282cee4f964e5095e8fd452b759fbfa1a92bd6182b4ef53aa860a1e16e95c2a4c96d4880e34b5d663a8303c98eb30d546b721b1013d16da9708e88ab83f3b1c42c30078a2be0e4601dfdcd17c73d8a52b95424113757dca5272c349246104af8b4035893a2c1b5167a0c63c2e2e18b9d7bacb809eab23a28828c0ead389b491c8b97c929658915a13108ad3a81199d46adc71e0b9849e54e8c3269455d2f6e024f274cda84cd7e1f2c8846bee142c77dea368fd0639f0564c61c02a37a90e45a4016aa3673a8254e6b6532568224c58cd928c43cdd099775d04eae762c2813cc2720a828dd88d3627342421812e3a475b6da087f5a12174acf1d660e35c4500326408bf42cc6376b9d7a858eabcd2ba0a034b97cc3ef095adeff033c6ffd7b937873ffcbfe77a7e7bf5b3ebd82c0c057c96bcfff8346cbe3f3ff5a537a05252f207fe3cfff5348c34370fb79f3e3bffef3bf6dee1f3fed1e375153dd5c5e5ded1e0ebb4fc3fa12e2457e3ebab7b43a582fd2f3c131d4f5d1761186d131c755761985c454f3eae8b650a269951db94b8f4a82aeb1e3c29298f26a94f1054fe2ba9285275ddbaa9085252dd9eae08523adacca480b43ba9635725afa116dd58fb4f0a3e5be8a5ed811c39f19bdf023861656d94b43d2aa105d1812d39f19bd7424adfba74b47c26a61eb0b8eacb7982e1d49eb8ee8d291b25a4f79e1485f6f82bc3424c455b3f3c29018e3ba90171c69ab3d93978eb046add5485e3812f966666db42d2de9abe5674b4b54d7472f2c6979b5216d70c457785dad285b3aa261b57d6de948b26f96ca776f5f7f770eb0e3dbff6efe9ff857dafdbd7b17f82aebfbbf54b22df67f5af4fb78f5b6ff5bd9ff3ddcefd9f26d767787c7af1bf6536db9fbb3d3c6e8f9588d711cab17e79de230d6c238d62ef4456e4f651c5a2fce7bca019b751cdb2fe28bd896d33034c6a7cde7736c8c6d1c9b2ed65ca8751c9bd75c882d8c63cb9a0ba58f43dbaa0b1a87b16cde5e762106cbe3d8b466436a751cab6b36c438ea4db66a436a23b7aed810532be3d8bee2430f3a0cd5b8520c3df771a85e9cbf13795e0ca1a5716c5e776154fbedf6eb3937963072dbaa0b65d490c38a0b91e74a0337a7151be232b69cd77cd01046aeadf910ca5865b9ae5543ea8bd8fa8a0f2d8d856ef1e2e5a5619961d33517b4b521b26fb74f43d616ed6e65cd85b41cdb565d48f69acfb50ef70ff7ec01bebee60f8072fb27efabcf7f42a87571ff0f39bcddffbf830357973737bb4799fed9bd3f3d083cfe58e7d3e7e9672c9f3e9e7e9cf2352bf33b04ff36c5bbabcf9777bfecfe963fff1d42d234f67fb162df273bbff1fdfffcf3dff7b70ff777ecf4e5d36e7ff578fd70b8bebf1bee7c394effef332d040c7bb8b9ffbaa95bddc6cdafd787cf9bcbcdddeed7cdfeeafef1faee97cdedfda7dd8d03eac7103f86fc53e42ecf6db66d8b16e3a15e2d3f1fd718f9fde5f57ef76973f8bcdbdc4e3f32beb9b9bebd3ebcff3ee9ffadcf7279b37b3c6cff7b7f7ff77a4efca5fbbf86bce8ff9cdffeffe7f532f244febff79bcd87a908f61f2e36ffc1a7cdc68f6df8fae0bf1a73d8ffe1f2c0a90f29a46f9e1464f3e5e0834c1780b8bbbcddf9a87fbfb9fff587cfbbe9d7499ece5e9d16181f72da643c9dbe9d7e09c9cf3dfd7ac6d3d9fdee8fbbc7ebc3573fffc3ef7ffce9c71ffee95f3e4cf3fe89d7ff7cffa7a768dedebd39f0e6c09b036f0efcb50efc3ff73a6669003a0000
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
inc-32ebb24a1405	shop	1	1799084598016	\N	inc-32ebb24a1405 latency spike on fraud, decided by local fraud slowcheckout checkout ledger	{"id":"inc-32ebb24a1405","target":"shop","kind":"fault","status":"ongoing","severity":"CRITICAL","summary":"Latency spike on fraud, decided by local","component":"fraud","needs_decision":false,"opened_at":"2027-01-04T17:43:18.01662353Z","updated_at":"2027-01-04T17:43:19.56169043Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":{"by":"local","at":"2027-01-04T17:43:18.517064152Z","note":"Looking"},"decisions":[{"chosen":"latency spike on fraud","rejected":"memory pressure on ledger","component":"fraud","cause":{"anomaly_type":"latency_spike","component":"fraud"},"ruled_out":[{"anomaly_type":"memory_pressure","component":"ledger"}],"by":"local","at":"2027-01-04T17:43:18.559368558Z","note":"It was killed for its memory"}],"feedback":{"diagnosis":"right","component":"fraud","anomaly_type":"latency_spike","by":"local","at":"2027-01-04T17:43:18.601528589Z","note":"Raised the limit"}}	3
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (name, holder, ends_at) FROM stdin;
8d9001d32c6a703d	3dc3987ce9afcd81	1799084601708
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
2	hook	inc-32ebb24a1405	inc-32ebb24a1405:2:conflict	pending	0	1799084598016	\N	\N	{"event":"conflict","dedup_key":"inc-32ebb24a1405:2:conflict","incident_id":"inc-32ebb24a1405","url":"http://127.0.0.1:17878/incidents/inc-32ebb24a1405","incident":{"id":"inc-32ebb24a1405","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","component":"ledger","needs_decision":true,"opened_at":"2027-01-04T17:43:18.01662353Z","updated_at":"2027-01-04T17:43:18.01662353Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":3,"cycle_id":"20270104T174318-a89168eb","started_at":"2027-01-04T17:43:18.093677756Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"memory_pressure","severity":"CRITICAL","root_cause":{"component":"ledger","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"ledger","score":0.826},{"component":"fraud","score":0.169},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"No sign of it on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}],"rejected_quotes":[],"blind_spots":[],"notes":["Of 4 components, forkdx has requests for 3, latency for 4, resources for 4 and logs for 2, and no errors. It would help most to count the failed requests of fraud, or to trace it."],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-32ebb24a1405"}],"alerts_are_new":false}	0	0	\N	0
3	hook	inc-32ebb24a1405	inc-32ebb24a1405:3:updated	pending	0	1799084598569	\N	\N	{"event":"updated","dedup_key":"inc-32ebb24a1405:3:updated","incident_id":"inc-32ebb24a1405","url":"http://127.0.0.1:17878/incidents/inc-32ebb24a1405","incident":{"id":"inc-32ebb24a1405","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Latency spike on fraud, decided by local","component":"fraud","needs_decision":false,"opened_at":"2027-01-04T17:43:18.01662353Z","updated_at":"2027-01-04T17:43:18.01662353Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":{"by":"local","at":"2027-01-04T17:43:18.517064152Z","note":"Looking"},"decisions":[{"chosen":"latency spike on fraud","rejected":"memory pressure on ledger","component":"fraud","cause":{"anomaly_type":"latency_spike","component":"fraud"},"ruled_out":[{"anomaly_type":"memory_pressure","component":"ledger"}],"by":"local","at":"2027-01-04T17:43:18.559368558Z","note":"It was killed for its memory"}],"feedback":null},"report":{"schema_version":1,"analysis":3,"cycle_id":"20270104T174318-a89168eb","started_at":"2027-01-04T17:43:18.093677756Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"latency_spike","severity":"CRITICAL","root_cause":{"component":"fraud","summary":"Latency spike on fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"]},"similar":[],"suspects":[{"component":"fraud","score":0.169},{"component":"ledger","score":0.826},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f1:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f1:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f1:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f1:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"No sign of it on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r0:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"rejected_quotes":[],"blind_spots":[],"notes":["Of 4 components, forkdx has requests for 3, latency for 4, resources for 4 and logs for 2, and no errors. It would help most to count the failed requests of fraud, or to trace it."],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":false,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-32ebb24a1405"}],"alerts_are_new":false}	0	0	\N	0
1	hook	inc-32ebb24a1405	inc-32ebb24a1405:1:opened	pending	4	1799084602607	Connection refused (os error 111)	\N	{"event":"opened","dedup_key":"inc-32ebb24a1405:1:opened","incident_id":"inc-32ebb24a1405","url":"http://127.0.0.1:17878/incidents/inc-32ebb24a1405","incident":{"id":"inc-32ebb24a1405","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","component":"ledger","needs_decision":true,"opened_at":"2027-01-04T17:43:18.01662353Z","updated_at":"2027-01-04T17:43:18.01662353Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":3,"cycle_id":"20270104T174318-a89168eb","started_at":"2027-01-04T17:43:18.093677756Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"memory_pressure","severity":"CRITICAL","root_cause":{"component":"ledger","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"ledger","score":0.826},{"component":"fraud","score":0.169},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. It affects checkout too. The evidence also points to fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before this began. fraud is slow, or the link to it is.","reasoning":"fraud was changed just before this began. fraud is slow, or the link to it is. It affects checkout too. The evidence also points to ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"No sign of it on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If that is true of both, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory use on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T17:43:18.093677756Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}],"rejected_quotes":[],"blind_spots":[],"notes":["Of 4 components, forkdx has requests for 3, latency for 4, resources for 4 and logs for 2, and no errors. It would help most to count the failed requests of fraud, or to trace it."],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-32ebb24a1405"}],"alerts_are_new":true}	1	0	1799084598133	0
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
sil-ca7ae0a9	4909484598664	{"id":"sil-ca7ae0a9","target":null,"incident_id":"inc-32ebb24a1405","labels":{},"ends_at":"2125-07-29T17:43:18.66406363Z","by":"local","at":"2027-01-04T17:43:18.66406363Z","note":"Known"}
\.


--
-- Data for Name: targets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.targets (name, version, past, began_at, began_for, state, last_cycle, coverage) FROM stdin;
shop	6	[]	1799084599554	1799084599000	incident	1799084599561	{"series":13,"log_entries":69,"spans":0,"cluster_objects":0,"blind_spots":[],"notes":["Of 4 components, forkdx has requests for 3, latency for 4, resources for 4 and logs for 2, and no errors. It would help most to count the failed requests of fraud, or to trace it."],"components":[{"component":"receipts","seen":["latency","resources"]},{"component":"fraud","seen":["requests","latency","resources"]},{"component":"checkout","seen":["requests","latency","resources","logs"]},{"component":"ledger","seen":["requests","latency","resources","logs"]}]}
\.


--
-- Data for Name: tickets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tickets (key, proof, ends_at) FROM stdin;
\.


--
-- Name: audit_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_id_seq', 8, true);


--
-- Name: outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.outbox_id_seq', 3, true);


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


