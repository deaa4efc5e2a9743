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
20220530084123	jobs workers	2027-01-04 04:21:01.04585+00	t	\\xd0839c6f57a379769dc27ccd581feb3d2709239c8f138e05271c9e3c760c4517a78a4d8912ab3d63b074b28d15ec74e9	9715899
20220709210445	add job fn	2027-01-04 04:21:01.055966+00	t	\\x14f906e53a627f1b27996e74e8e69dbc29ee70519e7af4f0032a27c75ed706a34af8bafecc8f8572855f314cbc5a7ba9	699834
20230330210841	replace add job fn	2027-01-04 04:21:01.056873+00	t	\\xd9b6e57e6de60db1647e2447cf36bf0eafbec266f1d482bd196affc97617efbc4c07bad826706c7b3a0b3960cf9f727b	2687801
20230408110421	drop old push job	2027-01-04 04:21:01.059773+00	t	\\x3656a91fe9c652ca23df775a601409a9252357f47088d6bcf2025fda2dd67e50c99ad94d1d2ca569c91c343189c58e33	623590
20230408234928	add get jobs fn 	2027-01-04 04:21:01.060595+00	t	\\x176c3acaf1097ff45da76d4c746af766640027b6721a056b3fc3fcc4ab8192344920b4415e8dae46f5136ee223ed5f6b	495319
20240225141841	replace add job fn remove jid	2027-01-04 04:21:01.061279+00	t	\\xc53560b7a312915d696ed6c7e18bda478d9bf1278c4d59e3c53b47c45d8a903f089c728a5ff2e131cd5b629cdfe7d4cb	892582
20250210092135	include failed in get jobs	2027-01-04 04:21:01.062366+00	t	\\x810786bd8f1007bf523bec8ed9de0a9ae789e634e5434a1a5cc9c1b766bd758b4d37912ef390dcf95e8de23910eeef55	461278
20250223193249	fix get jobs conditional	2027-01-04 04:21:01.062988+00	t	\\xcfda3f3d62b4122b6321af0e45ba162fd3ad5d07f95e4eefe858600551167e31454ebd57d45b62e880336fcfef3ef2a7	453948
20250307001101	add job priority	2027-01-04 04:21:01.063608+00	t	\\xb5d318f2da5e909d66db190f58b76ae52f6808733d2a88d180555430d28518fee783fb0ff1e1c37ed1dc79627abd9694	711952
20250404160441	cleanup old push jobs fn	2027-01-04 04:21:01.064562+00	t	\\x962242ef0971de54905cafbdefe26a3c1f32c1c52ef13b6937c2920445b1ce97cd2dcf7db9c293becc95dc55412e7a15	469650
20250722071207	improve notify	2027-01-04 04:21:01.065302+00	t	\\xb3a1f712f8fbdfe38004134d8f55e49857b764f3277f38dd9d13299d5e0afbc895005b62fa0355b8a0d8595a38be6db7	571192
20251018164839	update result	2027-01-04 04:21:01.066049+00	t	\\xe4e3d1efc77746e4db164b49017c90785613b35520da84f9a5a3f8981d60420d9dec3c94af9e8632ab711ffac7c1e199	5218887
20251018164912	add metadata	2027-01-04 04:21:01.071674+00	t	\\x803a4510201392a36e20ef81c9b05230ffa734a292c875f87ea65bc73944642b1d260a38741c4bdb88c0096338c152c0	490923
20251018165007	move to bytes	2027-01-04 04:21:01.072413+00	t	\\xdcbb8181c56cc4b9511ddc940f81f5bb9420436d0f4edf1bc9978011324e6b8d5437c50830b8651e2168608d04977272	4871209
20251018165033	add started at	2027-01-04 04:21:01.077474+00	t	\\x21b1264f3881a4cf4fb209ff2cc75c21946441691745d7cbc9ab1dd812a1e1c08648e47ea8b4de060784da581dab2246	427889
20251018165056	queue jobs	2027-01-04 04:21:01.078065+00	t	\\xdd02b7e9c23a7da0f71bff73b469c51b7305d1830e7f4bd6de083c11315e8492801e242755d9981381760a5ace6d8fe7	473036
20251018165121	notify run at	2027-01-04 04:21:01.078702+00	t	\\xa99e6c60687ec15c1bf8132763db63a0d9d18e1ee814527254fc95ee733e65bdf2f0ae64ca86cae0d1f232654d189fda	522439
20251225090252	include primary keys	2027-01-04 04:21:01.079394+00	t	\\xfd9f16bd772c5682ecb3f6b0a21efed5581a85316770ab8d620b38346e9319ae239ef784e8eb46735d6be735e7b3b5be	1770291
20260508093314	idempotency key	2027-01-04 04:21:01.081501+00	t	\\xf2686534e1abbba2fcde715c1ca724e7937a4e1f49d6a9a462ed4f1c2e8b83518f4f78868a111d6451afba770207c2d0	1321873
20260605000000	confine generate ulid to apalis	2027-01-04 04:21:01.082843+00	t	\\xc56dbd61156387934579af19b51ba95bd0cbe203f9528f0cd619c191730788858eca89044a7aa0622d308b9a3028e2c5	850629
20260824233636	streamline indices	2027-01-04 04:21:01.083866+00	t	\\x09c57f5bd9cce210564e8b12da0520289290ad729ef4205cdd55bd2a60ac85f889df8c23b20a4a01d959f0c8b5775a6d	3557248
20260826101335	metadata hstore	2027-01-04 04:21:01.087611+00	t	\\xcc38c9e6fd38157b443f6dd584e322405d49dedfd3a60867604102078a99320f97279e6c244cb87f84152ab9be7d41be	6134294
20260902075949	remove pl in get jobs	2027-01-04 04:21:01.094027+00	t	\\x0dc0483d69bf530508d451bec9346f7d14be68c37308b130910462d130cab0827eb2825d20072105c83ae3a66ed82c6b	662108
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.jobs (job, id, job_type, status, attempts, max_attempts, run_at, last_result, lock_at, lock_by, done_at, priority, idempotency_key, metadata) FROM stdin;
\\x7b22746172676574223a2273686f70222c22647565223a313739393033363436323030307d	01MBFEVR1GQG0WF0YV87D19F4C	cycles	Done	1	5	2027-01-04 04:21:01+00	{"Ok": null}	2027-01-04 04:21:01.112344+00	forkdx-ea6d0c95f37e1a6b	2027-01-04 04:21:02.136869+00	0	1799036462000:shop	
\\x7b22746172676574223a2273686f70222c22647565223a313739393033363436343030307d	01MBFEVT0D5BD1RVA5FGQQANH8	cycles	Done	1	5	2027-01-04 04:21:03+00	{"Ok": null}	2027-01-04 04:21:03.124245+00	forkdx-ea6d0c95f37e1a6b	2027-01-04 04:21:04.037083+00	0	1799036464000:shop	
\.


--
-- Data for Name: workers; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.workers (id, worker_type, storage_name, layers, last_seen, started_at) FROM stdin;
forkdx-ea6d0c95f37e1a6b	cycles	PgStorage	tower::limit::concurrency::service::ConcurrencyLimit<apalis_core::task::data::AddExtension<apalis_core::worker::lifecycle::LifecycleService<apalis_core::task::task_fn::TaskFn<forkdx::service::jobs::run_job, forkdx::service::jobs::Wake, apalis_core::task::data::Data<alloc::sync::Arc<forkdx::service::state::Service>>>>, alloc::sync::Arc<forkdx::service::state::Service>>>	2027-01-04 04:21:05.108611+00	\N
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
1	1799036462020	forkdx	opened	inc-ccd32cc95e25	Forks disagree: memory pressure on ledger, or latency spike on fraud
2	1799036462020	forkdx	conflict	inc-ccd32cc95e25	Forks disagree: memory pressure on ledger, or latency spike on fraud
3	1799036463078	local	acknowledged	inc-ccd32cc95e25	Looking
4	1799036463113	local	decided	inc-ccd32cc95e25	latency spike on fraud, not memory pressure on ledger: It was killed for its memory
5	1799036463142	local	marked	inc-ccd32cc95e25	right, and the cause is fraud: Raised the limit
6	1799036463170	local	change	\N	ledger: Raised the memory limit
7	1799036463191	local	silenced	inc-ccd32cc95e25	sil-3931f497 until 2125-07-29T04:21:03Z: Known
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.changes (target, "time", key, body) FROM stdin;
shop	1799036463170	c0cac36a34687efc	{"time":"2027-01-04T04:21:03.170175838Z","component":"ledger","description":"Raised the memory limit"}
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
inc-ccd32cc95e25	{"schema_version":1,"analysis":3,"cycle_id":"20270104T042104-d8088632","started_at":"2027-01-04T04:21:04.022295653Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"latency_spike","severity":"CRITICAL","root_cause":{"component":"fraud","summary":"Latency spike on fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"]},"similar":[],"suspects":[{"component":"fraud","score":0.169},{"component":"ledger","score":0.826},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f1:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f1:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f1:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f1:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data also points at fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"resolved_b","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r0:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}}	{"onset":"2026-05-12T03:42:00Z","last_seen":"2026-05-12T03:59:00Z","baseline":{"checkout_cpu-percent":[[1778554800000,29.8],[1778554860000,29.5],[1778554920000,30.9],[1778554980000,30.3],[1778555040000,30.5],[1778555100000,30.8],[1778555160000,30.6],[1778555220000,29.3],[1778555280000,29.4],[1778555340000,29.6],[1778555400000,30.9],[1778555460000,29.5],[1778555520000,30.6],[1778555580000,30.1],[1778555640000,29.5],[1778555700000,29.4],[1778555760000,30.8],[1778555820000,29.4],[1778555880000,30.6],[1778555940000,30.4],[1778556000000,30.3],[1778556060000,29.1],[1778556120000,30.4],[1778556180000,30.6],[1778556240000,30.5],[1778556300000,30.5],[1778556360000,29.3],[1778556420000,30.8],[1778556480000,30.5],[1778556540000,30.7],[1778556600000,30.7],[1778556660000,29.8],[1778556720000,29.8],[1778556780000,30.2],[1778556840000,29.8],[1778556900000,30.1],[1778556960000,30.4],[1778557020000,30.0],[1778557080000,29.4],[1778557140000,30.5],[1778557200000,29.2],[1778557260000,30.9]],"checkout_latency-ms":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2]],"checkout_requests":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4]],"fraud_cpu-percent":[[1778554800000,39.8],[1778554860000,39.3],[1778554920000,40.2],[1778554980000,39.8],[1778555040000,40.4],[1778555100000,39.7],[1778555160000,39.2],[1778555220000,40.3],[1778555280000,39.3],[1778555340000,40.0],[1778555400000,38.8],[1778555460000,41.1],[1778555520000,38.9],[1778555580000,39.9],[1778555640000,39.6],[1778555700000,41.1],[1778555760000,39.2],[1778555820000,39.2],[1778555880000,39.9],[1778555940000,39.1],[1778556000000,40.1],[1778556060000,41.1],[1778556120000,41.1],[1778556180000,40.4],[1778556240000,40.8],[1778556300000,41.1],[1778556360000,41.0],[1778556420000,40.0],[1778556480000,38.9],[1778556540000,41.2],[1778556600000,38.9],[1778556660000,40.5],[1778556720000,41.2],[1778556780000,39.0],[1778556840000,40.9],[1778556900000,40.5],[1778556960000,38.9],[1778557020000,40.6],[1778557080000,40.1],[1778557140000,39.0],[1778557200000,40.8],[1778557260000,39.7]],"fraud_latency-ms":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2]],"fraud_memory-percent":[[1778554800000,34.1],[1778554860000,35.6],[1778554920000,35.9],[1778554980000,35.3],[1778555040000,34.0],[1778555100000,35.7],[1778555160000,35.3],[1778555220000,34.5],[1778555280000,34.2],[1778555340000,35.1],[1778555400000,35.8],[1778555460000,35.2],[1778555520000,34.3],[1778555580000,35.7],[1778555640000,34.9],[1778555700000,34.2],[1778555760000,34.0],[1778555820000,35.3],[1778555880000,34.4],[1778555940000,34.2],[1778556000000,34.4],[1778556060000,34.5],[1778556120000,35.5],[1778556180000,34.4],[1778556240000,35.2],[1778556300000,34.3],[1778556360000,34.8],[1778556420000,35.5],[1778556480000,34.3],[1778556540000,35.9],[1778556600000,36.0],[1778556660000,34.8],[1778556720000,35.6],[1778556780000,34.7],[1778556840000,34.6],[1778556900000,36.0],[1778556960000,34.2],[1778557020000,35.5],[1778557080000,34.2],[1778557140000,35.5],[1778557200000,35.1],[1778557260000,34.7]],"fraud_requests":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1]],"ledger_cpu-percent":[[1778554800000,28.8],[1778554860000,27.8],[1778554920000,27.5],[1778554980000,28.7],[1778555040000,28.7],[1778555100000,28.2],[1778555160000,27.5],[1778555220000,28.5],[1778555280000,28.4],[1778555340000,27.8],[1778555400000,27.6],[1778555460000,27.4],[1778555520000,27.8],[1778555580000,27.9],[1778555640000,28.1],[1778555700000,28.0],[1778555760000,27.3],[1778555820000,28.3],[1778555880000,28.2],[1778555940000,27.7],[1778556000000,27.3],[1778556060000,28.1],[1778556120000,28.8],[1778556180000,27.9],[1778556240000,28.2],[1778556300000,27.9],[1778556360000,27.3],[1778556420000,27.2],[1778556480000,27.7],[1778556540000,28.2],[1778556600000,27.2],[1778556660000,27.9],[1778556720000,28.8],[1778556780000,28.6],[1778556840000,28.5],[1778556900000,28.2],[1778556960000,28.2],[1778557020000,27.6],[1778557080000,28.3],[1778557140000,27.2],[1778557200000,28.6],[1778557260000,28.0]],"ledger_latency-ms":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4]],"ledger_memory-percent":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9]],"ledger_requests":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4]]},"causes":["fraud","ledger"],"components":["checkout","fraud","ledger"],"alerted":["checkout"],"kinds":["SlowCheckout on checkout"],"gauges":[{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"},{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}],"retired":[],"measured_signs":[],"watches":[{"key":"ledger: memory-percent","title":"memory on ledger","instrument":{"Gauge":{"name":"ledger_memory-percent","component":"ledger","metric":"memory-percent","signal":"memory","does_harm":true,"is_rate":false,"before":58.150000000000006,"direction":1.0,"bar":9.412499999999998,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":"Percent","full":100.0,"peak":37.64999999999999,"plateau":null,"told":37.64999999999999},{"key":"ledger: latency-ms","title":"latency on ledger","instrument":{"Gauge":{"name":"ledger_latency-ms","component":"ledger","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":60.05,"direction":1.0,"bar":30.025,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":466.34999999999997,"plateau":466.34999999999997,"told":458.24999999999994},{"key":"checkout: latency-ms","title":"latency on checkout","instrument":{"Gauge":{"name":"checkout_latency-ms","component":"checkout","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":209.85000000000002,"direction":1.0,"bar":104.92500000000001,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":1221.65,"plateau":1221.65,"told":1158.9499999999998},{"key":"fraud: latency-ms","title":"latency on fraud","instrument":{"Gauge":{"name":"fraud_latency-ms","component":"fraud","metric":"latency-ms","signal":"latency","does_harm":true,"is_rate":false,"before":79.85,"direction":1.0,"bar":39.925,"usual_day":[],"out_at":"2026-05-12T03:59:00Z"}},"unit":{"Time":0.001},"full":null,"peak":572.35,"plateau":572.35,"told":572.35}],"left_out":[],"well_since":{},"explained":["SlowCheckout on checkout"],"findings":{"checkout: latency-ms":1221.65,"fraud: latency-ms":568.9499999999999,"ledger: latency-ms":466.34999999999997,"ledger: memory-percent":37.64999999999999},"fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)]","diagnosed":{"at":"2027-01-04T04:21:04.010413121Z","data_end":"2026-05-12T03:59:00Z","alerts":1,"changes":2},"model":null,"set_aside":[],"wants_diagnosis":false,"trend":{"peak":37.64999999999999,"plateau":null,"times_worse":0,"fading_since":null},"worsened":false,"news":[],"has_outrun_baseline":false,"trouble":"","degree":0,"saved_at":"2027-01-04T04:21:04.010413121Z","saved_fingerprint":"[(\\"fraud\\", Some(LatencySpike), 1), (\\"ledger\\", Some(MemoryPressure), 0)] [(Some((MemoryPressure, \\"ledger\\")), Some(Low)), (Some((LatencySpike, \\"fraud\\")), Some(Low)), (Some((LatencySpike, \\"fraud\\")), Some(Low)), (None, None)]","healthy_cycles":0,"calm_since":null,"flaps":0,"told":{"events":2,"at":"2027-01-04T04:21:02.02041165Z","severity":"CRITICAL","verdicts":["disputed"],"conflicts":["latency spike on fraud | memory pressure on ledger"],"calm":false,"kinds":["SlowCheckout on checkout"],"silences":["sil-3931f497"],"audience":["hook"],"receivers":["hook"],"subjects":{"hook":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-ccd32cc95e25"}]},"pages":{},"paged_for":{}}}	{"charts":[{"name":"ledger_memory-percent","component":"ledger","unit":"%","baseline":58.150000000000006,"quoted":95.8,"counted":null,"points":[[1778554800000,58.6],[1778554860000,59.5],[1778554920000,59.3],[1778554980000,58.8],[1778555040000,56.6],[1778555100000,59.3],[1778555160000,57.8],[1778555220000,57.2],[1778555280000,58.5],[1778555340000,57.1],[1778555400000,57.1],[1778555460000,59.5],[1778555520000,59.1],[1778555580000,59.3],[1778555640000,56.3],[1778555700000,58.7],[1778555760000,57.9],[1778555820000,59.3],[1778555880000,59.5],[1778555940000,56.3],[1778556000000,58.4],[1778556060000,57.3],[1778556120000,58.5],[1778556180000,59.0],[1778556240000,59.5],[1778556300000,57.1],[1778556360000,57.3],[1778556420000,58.0],[1778556480000,57.9],[1778556540000,58.5],[1778556600000,56.3],[1778556660000,59.7],[1778556720000,58.6],[1778556780000,56.7],[1778556840000,56.5],[1778556900000,57.2],[1778556960000,57.7],[1778557020000,57.8],[1778557080000,58.9],[1778557140000,58.1],[1778557200000,58.2],[1778557260000,56.9],[1778557320000,91.9],[1778557380000,91.3],[1778557440000,92.5],[1778557500000,91.6],[1778557560000,95.9],[1778557620000,91.5],[1778557680000,94.9],[1778557740000,92.3],[1778557800000,93.6],[1778557860000,94.2],[1778557920000,93.2],[1778557980000,91.3],[1778558040000,92.8],[1778558100000,92.7],[1778558160000,96.3],[1778558220000,96.6],[1778558280000,95.8],[1778558340000,94.0]],"claims":["f0:c1","f0:c1","f0:c1","f0:c1","f1:c4","f2:c4"]},{"name":"fraud_latency-ms","component":"fraud","unit":"ms","baseline":79.85,"quoted":648.8,"counted":null,"points":[[1778554800000,77.8],[1778554860000,78.2],[1778554920000,81.2],[1778554980000,79.2],[1778555040000,80.0],[1778555100000,80.0],[1778555160000,81.6],[1778555220000,79.9],[1778555280000,78.4],[1778555340000,79.5],[1778555400000,82.1],[1778555460000,78.9],[1778555520000,79.5],[1778555580000,77.9],[1778555640000,80.9],[1778555700000,77.9],[1778555760000,82.0],[1778555820000,79.8],[1778555880000,80.5],[1778555940000,81.3],[1778556000000,81.6],[1778556060000,80.2],[1778556120000,78.2],[1778556180000,79.6],[1778556240000,81.9],[1778556300000,79.0],[1778556360000,79.8],[1778556420000,79.9],[1778556480000,79.1],[1778556540000,79.5],[1778556600000,77.7],[1778556660000,78.9],[1778556720000,82.0],[1778556780000,81.2],[1778556840000,78.3],[1778556900000,78.7],[1778556960000,81.1],[1778557020000,81.2],[1778557080000,80.3],[1778557140000,81.0],[1778557200000,77.6],[1778557260000,81.2],[1778557320000,645.5],[1778557380000,640.6],[1778557440000,631.3],[1778557500000,635.3],[1778557560000,623.1],[1778557620000,649.1],[1778557680000,639.7],[1778557740000,639.2],[1778557800000,628.8],[1778557860000,644.1],[1778557920000,629.2],[1778557980000,650.1],[1778558040000,630.0],[1778558100000,648.8],[1778558160000,638.8],[1778558220000,655.3],[1778558280000,627.8],[1778558340000,652.2]],"claims":["f1:c1","f2:c1","f0:c4","f0:c4","f1:c1","f2:c1","f1:c2","f2:c2"]},{"name":"ledger_latency-ms","component":"ledger","unit":"ms","baseline":60.05,"quoted":526.4,"counted":null,"points":[[1778554800000,59.0],[1778554860000,58.4],[1778554920000,61.5],[1778554980000,59.9],[1778555040000,59.5],[1778555100000,61.0],[1778555160000,60.0],[1778555220000,60.6],[1778555280000,60.1],[1778555340000,61.0],[1778555400000,61.0],[1778555460000,60.5],[1778555520000,58.3],[1778555580000,58.9],[1778555640000,58.9],[1778555700000,61.1],[1778555760000,58.2],[1778555820000,59.1],[1778555880000,60.8],[1778555940000,59.7],[1778556000000,59.7],[1778556060000,60.8],[1778556120000,58.3],[1778556180000,60.1],[1778556240000,61.6],[1778556300000,61.0],[1778556360000,61.6],[1778556420000,60.9],[1778556480000,61.3],[1778556540000,61.2],[1778556600000,58.7],[1778556660000,60.0],[1778556720000,58.3],[1778556780000,59.2],[1778556840000,59.1],[1778556900000,60.4],[1778556960000,58.7],[1778557020000,59.7],[1778557080000,61.1],[1778557140000,61.3],[1778557200000,60.1],[1778557260000,58.4],[1778557320000,513.8],[1778557380000,525.2],[1778557440000,533.5],[1778557500000,511.2],[1778557560000,529.1],[1778557620000,505.6],[1778557680000,531.6],[1778557740000,527.4],[1778557800000,509.5],[1778557860000,505.9],[1778557920000,508.7],[1778557980000,526.4],[1778558040000,527.8],[1778558100000,504.6],[1778558160000,516.5],[1778558220000,524.2],[1778558280000,518.3],[1778558340000,512.9]],"claims":["f0:c2","f0:c2"]},{"name":"checkout_latency-ms","component":"checkout","unit":"ms","baseline":209.85000000000002,"quoted":1431.5,"counted":null,"points":[[1778554800000,207.6],[1778554860000,205.8],[1778554920000,212.3],[1778554980000,209.6],[1778555040000,212.3],[1778555100000,208.5],[1778555160000,216.2],[1778555220000,203.9],[1778555280000,204.7],[1778555340000,207.8],[1778555400000,213.9],[1778555460000,207.8],[1778555520000,213.5],[1778555580000,213.0],[1778555640000,204.2],[1778555700000,207.5],[1778555760000,214.5],[1778555820000,209.9],[1778555880000,212.6],[1778555940000,207.8],[1778556000000,215.6],[1778556060000,211.1],[1778556120000,207.8],[1778556180000,214.1],[1778556240000,213.4],[1778556300000,207.7],[1778556360000,209.8],[1778556420000,206.4],[1778556480000,212.2],[1778556540000,210.5],[1778556600000,215.0],[1778556660000,205.8],[1778556720000,213.9],[1778556780000,215.0],[1778556840000,207.2],[1778556900000,216.1],[1778556960000,207.4],[1778557020000,205.3],[1778557080000,210.7],[1778557140000,208.6],[1778557200000,206.4],[1778557260000,212.2],[1778557320000,1377.3],[1778557380000,1382.4],[1778557440000,1425.9],[1778557500000,1431.5],[1778557560000,1440.7],[1778557620000,1436.3],[1778557680000,1398.9],[1778557740000,1367.6],[1778557800000,1417.3],[1778557860000,1404.5],[1778557920000,1377.8],[1778557980000,1417.3],[1778558040000,1423.9],[1778558100000,1373.4],[1778558160000,1394.6],[1778558220000,1400.2],[1778558280000,1368.8],[1778558340000,1365.9]],"claims":["f0:c3","f0:c3","f1:c3","f2:c3"]},{"name":"ledger_requests","component":"ledger","unit":"","baseline":84.69999999999999,"quoted":82.4,"counted":null,"points":[[1778554800000,82.6],[1778554860000,86.2],[1778554920000,87.2],[1778554980000,87.2],[1778555040000,84.6],[1778555100000,86.3],[1778555160000,86.0],[1778555220000,86.6],[1778555280000,87.0],[1778555340000,87.3],[1778555400000,82.8],[1778555460000,82.9],[1778555520000,83.4],[1778555580000,84.6],[1778555640000,85.3],[1778555700000,84.5],[1778555760000,86.6],[1778555820000,85.7],[1778555880000,85.1],[1778555940000,83.0],[1778556000000,82.6],[1778556060000,87.5],[1778556120000,84.8],[1778556180000,84.6],[1778556240000,84.8],[1778556300000,86.3],[1778556360000,84.3],[1778556420000,83.7],[1778556480000,83.2],[1778556540000,83.5],[1778556600000,85.3],[1778556660000,83.7],[1778556720000,86.0],[1778556780000,83.4],[1778556840000,86.7],[1778556900000,85.9],[1778556960000,84.1],[1778557020000,83.5],[1778557080000,84.1],[1778557140000,85.6],[1778557200000,84.3],[1778557260000,84.4],[1778557320000,83.6],[1778557380000,83.4],[1778557440000,82.4],[1778557500000,81.7],[1778557560000,81.5],[1778557620000,82.4],[1778557680000,84.0],[1778557740000,82.4],[1778557800000,84.2],[1778557860000,83.0],[1778557920000,81.7],[1778557980000,85.7],[1778558040000,83.7],[1778558100000,84.5],[1778558160000,85.0],[1778558220000,82.4],[1778558280000,82.1],[1778558340000,83.8]],"claims":["f3:c1"]},{"name":"fraud_requests","component":"fraud","unit":"","baseline":87.55,"quoted":85.6,"counted":null,"points":[[1778554800000,87.0],[1778554860000,86.3],[1778554920000,89.3],[1778554980000,85.7],[1778555040000,88.6],[1778555100000,88.1],[1778555160000,88.9],[1778555220000,88.1],[1778555280000,90.6],[1778555340000,86.3],[1778555400000,87.0],[1778555460000,86.2],[1778555520000,85.9],[1778555580000,86.9],[1778555640000,88.1],[1778555700000,85.6],[1778555760000,87.5],[1778555820000,88.9],[1778555880000,85.8],[1778555940000,85.4],[1778556000000,86.6],[1778556060000,88.7],[1778556120000,90.5],[1778556180000,85.6],[1778556240000,88.6],[1778556300000,86.1],[1778556360000,87.3],[1778556420000,88.1],[1778556480000,87.6],[1778556540000,88.5],[1778556600000,86.1],[1778556660000,86.3],[1778556720000,87.6],[1778556780000,88.5],[1778556840000,89.2],[1778556900000,87.6],[1778556960000,89.9],[1778557020000,85.4],[1778557080000,85.7],[1778557140000,90.5],[1778557200000,85.4],[1778557260000,90.1],[1778557320000,87.6],[1778557380000,88.1],[1778557440000,88.9],[1778557500000,87.6],[1778557560000,89.0],[1778557620000,88.9],[1778557680000,89.3],[1778557740000,87.1],[1778557800000,85.5],[1778557860000,86.3],[1778557920000,87.2],[1778557980000,86.7],[1778558040000,87.6],[1778558100000,86.3],[1778558160000,85.1],[1778558220000,87.4],[1778558280000,85.0],[1778558340000,85.6]],"claims":["f3:c2"]},{"name":"checkout_requests","component":"checkout","unit":"","baseline":90.25,"quoted":87.3,"counted":null,"points":[[1778554800000,87.6],[1778554860000,91.6],[1778554920000,90.6],[1778554980000,92.2],[1778555040000,89.7],[1778555100000,90.6],[1778555160000,91.8],[1778555220000,89.7],[1778555280000,89.7],[1778555340000,89.6],[1778555400000,87.3],[1778555460000,90.4],[1778555520000,92.2],[1778555580000,92.7],[1778555640000,91.4],[1778555700000,87.3],[1778555760000,87.7],[1778555820000,91.2],[1778555880000,90.0],[1778555940000,91.8],[1778556000000,91.4],[1778556060000,89.5],[1778556120000,90.5],[1778556180000,88.7],[1778556240000,88.2],[1778556300000,88.1],[1778556360000,88.6],[1778556420000,89.3],[1778556480000,90.6],[1778556540000,90.3],[1778556600000,88.9],[1778556660000,92.2],[1778556720000,87.5],[1778556780000,91.9],[1778556840000,87.4],[1778556900000,91.7],[1778556960000,90.8],[1778557020000,88.1],[1778557080000,90.2],[1778557140000,90.9],[1778557200000,88.9],[1778557260000,90.4],[1778557320000,90.9],[1778557380000,86.3],[1778557440000,91.0],[1778557500000,90.3],[1778557560000,87.3],[1778557620000,86.5],[1778557680000,87.5],[1778557740000,89.1],[1778557800000,87.3],[1778557860000,90.3],[1778557920000,89.9],[1778557980000,91.2],[1778558040000,88.9],[1778558100000,89.8],[1778558160000,86.9],[1778558220000,90.0],[1778558280000,90.4],[1778558340000,91.5]],"claims":["f3:c3"]}],"calls":[["checkout","fraud"],["checkout","ledger"],["checkout","receipts"]],"changes":[{"time":"2026-05-12T03:41:00Z","component":"fraud","description":"deploy 7.3.1 with a new scoring model"},{"time":"2027-01-04T04:21:03.170175838Z","component":"ledger","description":"Raised the memory limit"}],"fork_seconds":[0.00318344,0.002877194,0.004414087,0.003458251],"advice":[[{"anomaly_type":"memory_pressure","component":"ledger"},{"steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"sources":[{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}]}],[{"anomaly_type":"latency_spike","component":"fraud"},{"steps":[{"source_id":"f1:r0:d1","quote":"Roll back any deploy, config change or feature flag that reached the component just before it slowed."},{"source_id":"f1:r0:d1","quote":"Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries."},{"source_id":"f1:r0:d1","quote":"Open a slow trace and find the span that grew: the component's own work, a queue or a dependency."},{"source_id":"f1:r0:d1","quote":"Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}],"sources":[{"source_id":"f1:r0:d1","retrieved_at":"2027-01-04T04:21:04.022295653Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/latency_spike.md:8","raw_output":"1. Roll back any deploy, config change or feature flag that reached the component just before it slowed.\\n2. Move traffic off the slow instances; if all are slow, shed low-priority load and limit retries.\\n3. Open a slow trace and find the span that grew: the component's own work, a queue or a dependency.\\n4. Check the slowest component for CPU throttling, GC pauses, lock waits and a full connection pool."}]}]],"imprint":{"troubles":{"checkout: latency":0.8209783155776735,"fraud: a change":0.0,"fraud: latency":0.6977587033207354,"ledger: latency":0.671081912702159,"ledger: memory":0.8538881782367715},"scores":{"checkout":0.04825257773481343,"fraud":0.32296754691001484,"ledger":0.7069560071691988},"kinds":{"checkout":"latency_spike","fraud":"latency_spike","ledger":"memory_pressure"}}}
\.


--
-- Data for Name: folders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.folders (incident_id, archive) FROM stdin;
inc-ccd32cc95e25	\\x1f8b08000000000004ffed9b4d6f1bc911867df6af207c2e33fd55fdc15bb04080058204d8ecc941b01064c65622890a49efc208f6bfe7a9190e25f56836b9c8d98525d81439d3f3f45b6f55f5b428ea667bdc5f5d1ed697871f5f3dd797e32ba734c373987f3e44afafbc469fb32f2ebb57ce399ee6d9f86739f0e970bcd8af56cfc2fe0d408f57375bb9fcb8bdfce7eed3f187cbbb4f6fefb6fbcbededf1fee0f5c5717b7bf9f9edcde1fed87efbaf4fdbc3f120d7dbf71fb6fb47175e8f876eb637bbfde733ee74f401ec74e48cfafbfee2d3fb47a4f148071a0f3ee08c07ce98fdf6727b75773c3c229d0fde5ff73ab890df3a7debc3f72e6e9ce3df3b096d5d25b8b2ce52ed21545e6be5a536a981efd146c4b4f6520ae76a91b68ec3753dd14f4485a88c6d9eeb835da56dad023649cdeb2030a344e56ca9bce458149b38ba75e9a961a072a649f081a99be33aa82a50a3640f1aed4192830515e19e67d57472515ba79e69e1bf139851826be05ae002622f82c82a8081148ea1b49ad228a5f1b2eabaa074a0e69e9a26a5c43f28454191919a9904aa4a4d3c43699298a43aa995d775dd4c4ded893a112b3a2b7136c76888c1244662373fa3f95984c8d13610fda431f6c43c11b3049f89881c012fb0b590b2ccf5d978c17851aaa5108d4d9a502bb398cbc0e34c94e022614c31abc00b921d82c96fb6ec44a18ed49c6c16b7a792bcc53d5359276a829accf2c6037127213f6a542f5422d9199841a8a324833b8d4a25b3da47de266686590815a53cb56728f5928d4879252738e9857caba03c4e2a5347f463073117d6f868b117aea732b3c5ee076260a258ed4179a0a16c1688d1dc2c3df151079932224a0231c9503cb889a6c054c95b984a02891c3733cf2ac75133d31936ce0dd59e25a05365ac76e343f582a5516a5c2741691372144fd12bc48a6ea8a1d71a27aa37aa318b296d02330a4c5425924f8e602af963fde058be67d69e990626d5a4125c2224aa3309794764c6db91aa3c839a4d294067c08a1d4db872c6d4890988754e85b502f769f28a26560f6f3da9323a6a938e3a15ed1534ccd4ebcc031357681d9fe81d9843f4d1328f0515edd44e167406744a0d36af9279ec6aebd013cf7d9488bc312d910721f228a39f8d0087d567242a1e50a1d5fa080fc61cf99e3af6113ab30456a44c8718331853856ae27a050cb3a1920aa8cea25178163b57cefc6c53eca6d46a08a5d8503053871c59abd668917b63065b43a2a03db12a31b2adb5d319dcc48ce8548c8709be1024294f26b76021275839bd519351b30c1e9b52b2547aeab99b3c544f98743c85557946c7c753fc8580a7dcab546799ab0463ff89bff5d4733721907aaa780a814c0d15a582e028acf2f55451ca597a348ce34ed499d6383990d19a50c89a5ba67e32a5de9859883f8df1937de2573cb1f8513a63a689a930a325b7121c4a8350532ad43e8444aea15661d50bc27a4f39d5815a0557731fbf3ea0123f79314359a328fb82705b4733899b3c8dac259627cf1d0495335e1e78cc1425702fae56d19850408c59f22626f13279616daaf0904cc745eaa999c6598ecac064364270d9226f5c8fc6205a85ba27c6488e9313a2562372a4a2fee465e8a3ae9bd31a6a5e066c6c0e5910cbd8f178899cc889476ba81774667422a4cdba3e9c7ba948f08e42811a65cc50e525d420accc2ab8194c6b33ad6a1ee9b496e44e6b3c775381aa3616970ad2c6feac044e3746199566dbd715a193fc446c3df1dc4984e114f75b0047f44da8a482a3a6b20875a432e6c88c8419891d196d5d7be6d847e41d267725fc2f444cec5568a16c0f5c9c658a3c4b0d32b88991c275be27c6294761889b3584b82b6922ee2208e5fa4831c4661a8bd53a47cc670ee07ecf1bfb27a05d6c87ccd8c2d5285481c843b382c9d849dc201253d1e951aa29e4809b653c9ebbc78bedbfbca0b208cc20547bc049a6203b4d60aac42c10915a60578c474dea758e1d44b527319d499ab3919514c12c829d101262c78c274ed0e7de74b6a12b7b623939094f691cd6226f6b51368da4a711f258950e594307c10b82ee44be2df29e5807a2a917abf4621a83c51d4d5e132a1d3d098dc4ed2d3fe09ccdad36193744bbb6a7b6814ae42ac159a69bb391850009da1b956ca8894494ae55aab799f5a472969fe4062273216e5c39aa118d0d31086b871756f768f9a942ecdefa27cb10bbe5ddd4743ad3d83f9c6962f7e1601a12d10b75d4cc80243093701f2e42ff94b13689c6d39341d0a33d73ec9fe8a9171fd9b24483c237a9cd235ae92a56d368d19b52c96970a070a0d9b6bbf4c8530379fad047f6aaa8caa480ea5401194583622da94f26359ad40cd6411c6aa499d2d663d3e0294a83f804819af33630d8a651456364c21a0884f883418364864701daa654f91eab13b68165b80a7e45416d13d46651ef4dada78028fc2c248b42e3318eeb8865969cc41e9c4f60b01463b1c11356cd57b2e12d412ab10ad98a9243a4722bf3f22dba1e786a274b8a4fd12c656554531a4da98ab2a866d637b3a09adcc4434e0dda60c1a9ae420fae27a524c9c766f1b04002b6f12d99567c019c504a8ed09a2563323135aeb1ff18a03df6d4561ef77ccc852bab4921ee62298ba22cfde9acd74c18b0c1acf254ac17c6b60eab6e54ebd0e5932f08406db4a1415a6416e5feafd6094110c943a23072a8ac66b41767b8f229b01fc11ebb7ce2e70695e6a033340b3684c1df26354a34ad83b789c16421a29689dcecfea4618246f1d65fb452b3f92b9a5ac41a65c5295607052c34dc2d929934980d01b07faacb348e6047b2fd6803d51acc06c478746bc89c23e262e0742a3175cc81e202381838f6fea6cd698f12a95c2a9288ab296ed202162a49238848f8b40358951c9d69cdf418c6b8d99b2f7aeeb16c264493d54011a43768c1d944e258bc54a694055684ca20b4c601cce8d06b3df598c34c2a7760e4412bea5a3613787742a50ed864f7c18c68e42b2e34dca76e530f3df59943a64fce31aa3909a60564a66a13876ae0742c4cc64a1024ab321b8598863be1bc0eeae46ac3823cc06c0282f2d29438d55723048421d10f5a47ab95f0872571a6f4dc616a50450c35a002344b4ba2fcb0d6a857e8b85aad02324a83c957fc1ea0f9f56fe0fdd65f9bc4ebdd87c3efa6f77fd7bc7a06818eaf9c96deff77d16beadfff2fc5bb6750f204f22b7fff3fb8d0bd09aeef56dffee90f7f5eedf6efb7fb958fa1ac2e2e2fb777c7edfb6e7d717e931e8f6e352c0e8e9bf078b0776579b46e5c37da27bfc8cebd101f4a5a1c5d674a6258647beed2bd121797d87e66890f69314aff84277e59c9cc9316eba290992535e8e2e09923352fca0833435acc4be430f7c3eba21f61e6474d6d113db3c3bb5f183df3c3bbea16d97343c2a2903833c4875f183d77242cfb17e78eb8c5c28e4f38b2dc6271ee48587624ce1dc98bf594668eb4e5264873439c5f343bcd0cf1de2f0b79c291bad83369ee086bd4528da499239e1f669646ebdc92b6587e3ab724c6e5d1334b6a5a6c48ed1cb1153e2e5694ce1d896eb17d75ee48d0074be5ab97af5f9d03ecf80ebf1b7f13ff4cbbbf57af1c5f7979ff1772d2d9fe2faaff325ebdecff16f67f77bb035bbed5f6f6b8ffbc623f55e7bb3f9d36468fc746effbb17173de297663d5f56375139fe4b690fba16573de5376d814fbb16de39fc4d614baa1dedf6f3e1f63bdaffdd8b05972a1947e6c5a72c157d78fcd4b2ee4d60fad8b2e44df8d65f3f6b40bde69eac786251b422dfdd8b86483f7bddea08b3684da73cb820d3ed4dc8f6d0b3e3417bba1d12f14434bad1f1a37e79f441e1783aba11f9b965de8d53edc7e3de6faec7a6e5d7421f71a925b70c1f3be52c74d61c1063f8f2da5251fa2733d57977c70b9afb25496aa21b4596c6dc1871afa4257bf797a69986758e3920bb1d62eb287dba72e6bb376d7bce442988fad8b2e047dcef7b58ebbbb1d7b80cfcff901506effe47df1fd1fe74a99ddff5dc82ff7ff2fe0c0e5c5f5f5762fc3b7edebe98dc0d3c73aef5f0f9fb1bc7f397d9cf2392bf30b04ff32c5abcb8f17b71fb6ffcfcf7f3b1762e8fb9fdf42c42f939daf7cff3f7efe7b7773b7bb65a72fefb787cbfdd5ddf16a77dbddf9921f7eef332c040cbbbbde7d5e95755cfbd54f57c78fab8bd5edf6a7d5e172b7bfbafdb0bad9bddf5e1ba0bc75fead4bdfbbb4e1ad40c7f0e27cd11aebbbd31a23df5d5c1db6ef57c78fdbd5cdf091f1d5f5d5cdd5f1f59749ffd73ecbc5f5767f5cffe3b0bb7d3e27fedbfd3fba34ebff14ddf3097a48fecafbffdfaf57ab3743111cde6c567fe5d56a65c7567cbdb13f8d391e7eb83872ea4d604bf6d64d7f2e91d4968337325c00e2f6e2666ba3fe72bdfbe99b8fdbe1cf49eecf5e4e0b8c0d993619f7a76f863f42b273f77f9e717ff6b0fd71bbbf3a7eb6f3df7cf7edf7df7ef3fb3fbe19e6fd99c7bfbdfef9613a5f9ebf38f0e2c08b032f0efc6f0efc07d0f6da81003a0000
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
inc-ccd32cc95e25	shop	1	1799036462020	\N	inc-ccd32cc95e25 latency spike on fraud, decided by local fraud slowcheckout checkout ledger	{"id":"inc-ccd32cc95e25","target":"shop","kind":"fault","status":"ongoing","severity":"CRITICAL","summary":"Latency spike on fraud, decided by local","component":"fraud","needs_decision":false,"opened_at":"2027-01-04T04:21:02.02041165Z","updated_at":"2027-01-04T04:21:04.010413121Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":{"by":"local","at":"2027-01-04T04:21:03.078260856Z","note":"Looking"},"decisions":[{"chosen":"latency spike on fraud","rejected":"memory pressure on ledger","component":"fraud","cause":{"anomaly_type":"latency_spike","component":"fraud"},"ruled_out":[{"anomaly_type":"memory_pressure","component":"ledger"}],"by":"local","at":"2027-01-04T04:21:03.113991976Z","note":"It was killed for its memory"}],"feedback":{"diagnosis":"right","component":"fraud","anomaly_type":"latency_spike","by":"local","at":"2027-01-04T04:21:03.142486898Z","note":"Raised the limit"}}	3
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (name, holder, ends_at) FROM stdin;
8d9001d32c6a703d	2ed53fee2547ee76	1799036466231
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
2	hook	inc-ccd32cc95e25	inc-ccd32cc95e25:2:conflict	pending	0	1799036462020	\N	\N	{"event":"conflict","dedup_key":"inc-ccd32cc95e25:2:conflict","incident_id":"inc-ccd32cc95e25","url":"http://127.0.0.1:17878/incidents/inc-ccd32cc95e25","incident":{"id":"inc-ccd32cc95e25","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","component":"ledger","needs_decision":true,"opened_at":"2027-01-04T04:21:02.02041165Z","updated_at":"2027-01-04T04:21:02.02041165Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":3,"cycle_id":"20270104T042102-7f409ec6","started_at":"2027-01-04T04:21:02.10672365Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"memory_pressure","severity":"CRITICAL","root_cause":{"component":"ledger","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data also points at fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"ledger","score":0.826},{"component":"fraud","score":0.169},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data also points at fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-ccd32cc95e25"}],"alerts_are_new":false}	0	0	\N	0
1	hook	inc-ccd32cc95e25	inc-ccd32cc95e25:1:opened	pending	4	1799036466544	Connection refused (os error 111)	\N	{"event":"opened","dedup_key":"inc-ccd32cc95e25:1:opened","incident_id":"inc-ccd32cc95e25","url":"http://127.0.0.1:17878/incidents/inc-ccd32cc95e25","incident":{"id":"inc-ccd32cc95e25","target":"shop","kind":"fault","status":"new","severity":"CRITICAL","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","component":"ledger","needs_decision":true,"opened_at":"2027-01-04T04:21:02.02041165Z","updated_at":"2027-01-04T04:21:02.02041165Z","resolved_at":null,"labels":{},"alerts_firing":1,"acknowledged":null,"decisions":[],"feedback":null},"report":{"schema_version":1,"analysis":3,"cycle_id":"20270104T042102-7f409ec6","started_at":"2027-01-04T04:21:02.10672365Z","reasoner":"offline","fallback":null,"outcome":"diagnosed","reason":null,"alerts":[{"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL"}],"anomaly":{"anomaly_type":"latency_spike","detected_at":"2026-05-12T03:42:00Z","metric":"checkout_latency-ms","observed_value":1431.5,"baseline":209.85000000000002,"affected_component":"checkout"},"window":{"onset":"2026-05-12T03:42:00Z","end":"2026-05-12T03:59:00Z"},"anomaly_type":"memory_pressure","severity":"CRITICAL","root_cause":{"component":"ledger","summary":"Forks disagree: memory pressure on ledger, or latency spike on fraud","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data also points at fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"]},"similar":[],"suspects":[{"component":"ledger","score":0.826},{"component":"fraud","score":0.169},{"component":"checkout","score":0.001},{"component":"receipts","score":0.0}],"affected_components":["ledger","checkout","fraud"],"next_steps":[{"source_id":"f0:r0:d1","quote":"Raise the memory limit if the host has room, or cut concurrency, batch size and cache size."},{"source_id":"f0:r0:d1","quote":"Restart instances near the limit one at a time; take a heap profile from one after draining its traffic."},{"source_id":"f0:r0:d1","quote":"Plot memory after garbage collection against load: growth under steady load points to a leak."}],"forks":[{"index":0,"hypothesis":"A component ran out of CPU, memory, disk, connections or a lock","hypothesis_id":"resources","status":"concluded","attempts":1,"anomaly_type":"memory_pressure","component":"ledger","confidence":"LOW","probability":0.826,"reason":"The memory of ledger is at its limit.","reasoning":"The memory of ledger is at its limit. That reaches checkout. The data also points at fraud.","claim_ids":["f0:c1","f0:c2","f0:c3","f0:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":1,"hypothesis":"A recent deploy or config change broke it","hypothesis_id":"change","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f1:c1","f1:c2","f1:c3","f1:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":2,"hypothesis":"A dependency, or the link to it, is slow","hypothesis_id":"slow","status":"concluded","attempts":1,"anomaly_type":"latency_spike","component":"fraud","confidence":"LOW","probability":0.169,"reason":"fraud was changed just before. Time is lost in fraud, or on the link to it.","reasoning":"fraud was changed just before. Time is lost in fraud, or on the link to it. That reaches checkout. The data also points at ledger.","claim_ids":["f2:c1","f2:c2","f2:c3","f2:c4"],"error":null,"not_run":[],"usage":{"calls":7,"tokens_in":0,"tokens_out":0}},{"index":3,"hypothesis":"The load changed","hypothesis_id":"load","status":"refuted","attempts":1,"anomaly_type":null,"component":null,"confidence":null,"reasoning":"It does not show on ledger, fraud and checkout.","claim_ids":["f3:c1","f3:c2","f3:c3"],"error":null,"not_run":[],"usage":{"calls":6,"tokens_in":0,"tokens_out":0}}],"untested_hypotheses":["A dependency is failing","A component cannot start, keeps restarting or is gone","A node, zone, resolver or database that several components share is at fault","One component changed more than all the others"],"conflicts":[{"conflict_id":"xf-0-1","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f1:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."},{"conflict_id":"xf-0-2","topic":"anomaly_type","claim_a_id":"f0:c1","claim_b_id":"f2:c1","resolution":"unresolved","notes":"On ledger: Check for OOM kills, or for memory near its limit with rising GC or reclaim time, before the symptoms began. On fraud: Check that the component's own time per request rose, after subtracting time spent waiting on dependencies. If both hold, start with the one that began first."}],"claims":[{"claim_id":"f0:c1","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f0:r2:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f0:c2","text":"Latency on ledger rose from 60 ms to 526 ms","confidence":"LOW","evidence":[{"source_id":"f0:r2:d2","quote":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"}]},{"claim_id":"f0:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f0:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f0:c4","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f0:r4:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f1:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f1:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f1:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f1:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f1:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f1:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f1:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f2:c1","text":"Latency on fraud rose from 80 ms to 649 ms","confidence":"LOW","evidence":[{"source_id":"f2:r2:d1","quote":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"}]},{"claim_id":"f2:c2","text":"fraud was changed at 03:41:00 UTC: deploy 7.3.1 with a new scoring model","confidence":"LOW","evidence":[{"source_id":"f2:r2:d3","quote":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"}]},{"claim_id":"f2:c3","text":"Latency on checkout rose from 210 ms to 1.4 s","confidence":"LOW","evidence":[{"source_id":"f2:r3:d1","quote":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"}]},{"claim_id":"f2:c4","text":"Memory on ledger rose from 58.2% to 95.8%","confidence":"LOW","evidence":[{"source_id":"f2:r4:d1","quote":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"}]},{"claim_id":"f3:c1","text":"Traffic on ledger stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r1:d1","quote":"ledger: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c2","text":"Traffic on fraud stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r2:d1","quote":"fraud: 1 series of traffic compared, 0 moved"}]},{"claim_id":"f3:c3","text":"Traffic on checkout stayed in the usual range","confidence":"MEDIUM","evidence":[{"source_id":"f3:r3:d1","quote":"checkout: 1 series of traffic compared, 0 moved"}]}],"sources":[{"source_id":"f0:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r1:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of CPU compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3"},{"source_id":"f0:r1:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["locks","misses","disk","memory","cpu","network","busy","skew","connections","host","other"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f0:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f0:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f0:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r2:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f0:r2:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f0:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f0:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f0:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f0:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f0:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f0:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f0:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f0:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f1:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f1:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f1:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f1:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f1:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f1:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f1:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f1:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f1:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f1:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f1:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f1:r4:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f1:r4:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f2:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["latency","wait","queue","backpressure","checkpoint","watermark"]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"found","truncated":false,"component":"fraud","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"2534a3c682b8a391","raw_output":"fraud_latency-ms baseline=79.8 incident=649 since=2026-05-12T03:42:00Z (80 ms to 649 ms)"},{"source_id":"f2:r2:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":[]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 3 series of CPU, memory and traffic compared, 0 moved\\nfraud_cpu-percent baseline=40 incident=39.2\\nfraud_memory-percent baseline=34.8 incident=35.2\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f2:r2:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"fraud"},"status":"found","truncated":false,"component":"fraud","since":"2026-05-12T03:41:00Z","data_digest":"54fddb32b301ce06","raw_output":"2026-05-12T03:41:00Z fraud: deploy 7.3.1 with a new scoring model"},{"source_id":"f2:r2:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"fraud"},"status":"found","truncated":false,"component":"fraud","data_digest":"059710d082a1c9ba","raw_output":"checkout calls fraud"},{"source_id":"f2:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"found","truncated":false,"component":"checkout","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"67c159da21c23006","raw_output":"checkout_latency-ms baseline=210 incident=1432 since=2026-05-12T03:42:00Z (210 ms to 1.4 s)"},{"source_id":"f2:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 2 series of CPU and traffic compared, 0 moved\\ncheckout_cpu-percent baseline=30.3 incident=31.5\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f2:r3:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":[]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r3:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"checkout"},"status":"empty","truncated":false,"component":"checkout","data_digest":"e3b0c44298fc1c14","raw_output":"checkout recent_changes=0 last_change=none"},{"source_id":"f2:r3:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"checkout"},"status":"found","truncated":false,"component":"checkout","data_digest":"870d610978c0dd3f","raw_output":"checkout calls fraud\\ncheckout calls ledger\\ncheckout calls receipts"},{"source_id":"f2:r4:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"memory","since":"2026-05-12T03:42:00Z","digest":"7b09c36a16bd267d","raw_output":"ledger_memory-percent baseline=58.2 incident=95.8 since=2026-05-12T03:42:00Z"},{"source_id":"f2:r4:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"found","truncated":false,"component":"ledger","signal":"latency","since":"2026-05-12T03:42:00Z","digest":"4ef742b4fe160e8f","raw_output":"ledger_latency-ms baseline=60 incident=526 since=2026-05-12T03:42:00Z (60 ms to 526 ms)"},{"source_id":"f2:r4:d3","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 2 series of CPU and traffic compared, 0 moved\\nledger_cpu-percent baseline=28 incident=29.3\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f2:r4:d4","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":[]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f2:r4:d5","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"changes","probe":{"kind":"changes","component":"ledger"},"status":"empty","truncated":false,"component":"ledger","data_digest":"e3b0c44298fc1c14","raw_output":"ledger recent_changes=0 last_change=none"},{"source_id":"f2:r4:d6","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"topology","probe":{"kind":"calls","component":"ledger"},"status":"found","truncated":false,"component":"ledger","data_digest":"61115791a47c8a11","raw_output":"checkout calls ledger"},{"source_id":"f3:r1:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"58137f8122685c93","raw_output":"ledger: 1 series of traffic compared, 0 moved\\nledger_requests baseline=84.7 incident=82.4"},{"source_id":"f3:r1:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"ledger","signals":["traffic"]},"status":"empty","truncated":false,"component":"ledger","data_digest":"ebc77ecb0abab721","raw_output":"ledger log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f3:r2:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"fraud","signals":["traffic"]},"status":"empty","truncated":false,"component":"fraud","data_digest":"aa6ecbcafcfed769","raw_output":"fraud: 1 series of traffic compared, 0 moved\\nfraud_requests baseline=87.5 incident=85.6"},{"source_id":"f3:r3:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"metrics","probe":{"kind":"metrics","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"c7b7e0e089f5fd88","raw_output":"checkout: 1 series of traffic compared, 0 moved\\ncheckout_requests baseline=90.2 incident=87.3"},{"source_id":"f3:r3:d2","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"logs","probe":{"kind":"logs","component":"checkout","signals":["traffic"]},"status":"empty","truncated":false,"component":"checkout","data_digest":"b2e09d20febe5cf9","raw_output":"checkout log: lines_during=10 matching_new_or_surging_complaints=0"},{"source_id":"f0:r0:d1","retrieved_at":"2027-01-04T04:21:02.10672365Z","tool_name":"corpus","probe":null,"status":"found","truncated":false,"location":"runbooks/memory_pressure.md:8","raw_output":"1. Roll back the last deploy or config change if memory began to climb after it.\\n2. Raise the memory limit if the host has room, or cut concurrency, batch size and cache size.\\n3. Restart instances near the limit one at a time; take a heap profile from one after draining its traffic.\\n4. Plot memory after garbage collection against load: growth under steady load points to a leak."}],"rejected_quotes":[],"blind_spots":[],"notes":[],"verification":{"ok":true,"problems":[]},"usage":{"llm_calls":21,"skipped_by_memory":6,"tokens":0,"memory":{"entries":9,"hits":6,"misses":9,"hit_rate":0.4,"conflicts":0}}},"alerts":[{"key":"","firing":true,"starts_at":"2026-05-12T03:45:00Z","name":"SlowCheckout","component":"checkout","metric":"latency-ms","severity":"CRITICAL","labels":{},"incident_id":"inc-ccd32cc95e25"}],"alerts_are_new":true}	1	0	1799036462141	0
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
sil-3931f497	4909436463191	{"id":"sil-3931f497","target":null,"incident_id":"inc-ccd32cc95e25","labels":{},"ends_at":"2125-07-29T04:21:03.191143948Z","by":"local","at":"2027-01-04T04:21:03.191143948Z","note":"Known"}
\.


--
-- Data for Name: targets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.targets (name, version, past, began_at, began_for, state, last_cycle, coverage) FROM stdin;
shop	5	[]	1799036464001	1799036464000	incident	1799036464010	{"series":13,"log_entries":69,"spans":0,"cluster_objects":0,"blind_spots":[],"notes":[]}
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


