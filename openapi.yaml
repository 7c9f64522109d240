openapi: 3.1.0
info:
  title: groundscore
  version: 0.1.0
  description: 'Measures whether a RAG system''s citations hold, and how far that measure can be trusted.


    Send an API key as `Authorization: Bearer KEY`. Errors are RFC 9457 problems, each with a stable `code` and its

    `values`. Every response has an `X-Request-Id`.

    Request bodies may be gzipped. A list gives `{data, has_more}`: for the next page, pass its last id as `after`.

    The main lists also take `before`, `search`, `sort` and `count`.'
servers:
- url: /
security:
- apiKey: []
tags:
- name: audit
  description: 'The audit trail: its events, its signed checkpoints and proofs, and evidence bundles.'
- name: checks
  description: Check one answer before it is shown.
- name: comparisons
  description: Runs side by side, and vendor reports.
- name: erasure
  description: Erasing users' text, on request or after a period, and legal holds that prevent it.
- name: gates
  description: Gate a run against its baseline, under a versioned policy.
- name: gold sets
  description: Labelled pairs in immutable versions. A version is named by its id, by `NAME@NUMBER`, or by its set's name.
- name: health
  description: Probes for a load balancer or an orchestrator. They need no key.
- name: history
  description: A system's runs over time, its baselines, and frozen sets of questions.
- name: items
  description: The verdict and the evidence for each statement and citation of a run.
- name: judge fits
  description: Fit the local judge to a gold set.
- name: judges
  description: Saved judges, their versions, and the providers that they can use.
- name: keys
  description: Projects and their API keys.
- name: meta evaluations
  description: Measure judges against gold sets, rank them, and set the bars that they must reach.
- name: monitors
  description: Stream live answers to a monitor, and read its state, scorecards and alerts. A path takes its name or its id.
- name: pairwise
  description: Have an LLM judge choose between two answers to each question, blind and in both orders.
- name: preview
  description: Seeing how a batch is read, before anything is stored or spent.
- name: reports
  description: 'Reports for people: each is one HTML file that needs no network, and prints to PDF.'
- name: runs
  description: Post batches of answers, follow them, and read their scorecards.
- name: samples
  description: Draw a sample of a run, label it blind, settle disputes, and correct the run's scores.
- name: signoffs
  description: Named people accept or reject a run, on its scorecard or on a gate decision.
- name: spend
  description: Estimates, budgets and the cost report.
- name: traces
  description: An OTLP/HTTP receiver, which feeds monitors the answers in traces.
- name: uploads
  description: Scoring a file of answers.
- name: webhooks
  description: 'Signed messages about finished runs, gate decisions and alerts. Only admins see them: a URL may hold a token.'
paths:
  /v1/audit/events:
    get:
      operationId: listEvents
      tags:
      - audit
      summary: Search the trail
      description: 'The families of events about scoring are `run`, `scorecard`, `calls`, `judge`, `budget` and `pairwise`.
        Those about

        trust are `gold`, `sample`, `correction`, `meta_evaluation` and `trust`. Those about decisions are `gate`, `policy`,

        `baseline`, `regression_set`, `comparison`, `vendor_report`, `signoff`, `monitor` and `webhook`. Those about access

        are `project`, `key`, `session`, `signing_key`, `bundle`, `report` and `trail`, and those about erasure are `text`,

        `retention` and `hold`.


        A run''s events include its gate decisions and their sign-offs. Names match in any letter case, and an erased signer

        is neither found nor shown.


        Roles: admin, auditor.'
      parameters:
      - name: since
        in: query
        required: false
        description: From this time. UTC unless it says.
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this time. UTC unless it says.
        schema:
          type: string
      - name: actor
        in: query
        required: false
        description: An API key's id, `system`, `operator`, or part of a key's or signer's name.
        schema:
          type: string
      - name: type
        in: query
        required: false
        description: A type such as `run.created`, or a family such as `run`.
        schema:
          type: string
      - name: subject
        in: query
        required: false
        description: An id that the event names, or part of a system's, monitor's or person's name.
        schema:
          type: string
      - name: newest_first
        in: query
        required: false
        description: By default the oldest come first.
        schema:
          default: false
          type: boolean
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id or type, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TrailEventPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/export:
    get:
      operationId: exportEvents
      tags:
      - audit
      summary: Export the trail, oldest first
      description: 'The export is itself an event. The CSV is safe to open in a spreadsheet.


        Roles: admin, auditor.'
      parameters:
      - name: format
        in: query
        required: false
        description: The file's format.
        schema:
          default: jsonl
          enum:
          - csv
          - jsonl
      - name: since
        in: query
        required: false
        description: From this time. UTC unless it says.
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this time. UTC unless it says.
        schema:
          type: string
      - name: actor
        in: query
        required: false
        description: An API key's id, `system`, `operator`, or part of a key's or signer's name.
        schema:
          type: string
      - name: type
        in: query
        required: false
        description: A type such as `run.created`, or a family such as `run`.
        schema:
          type: string
      - name: subject
        in: query
        required: false
        description: An id that the event names, or part of a system's, monitor's or person's name.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/events/{event_id}/proof:
    get:
      operationId: proveInclusion
      tags:
      - audit
      summary: Prove that an event is in the log
      description: 'Roles: admin, auditor.'
      parameters:
      - name: event_id
        in: path
        required: true
        description: The event id.
        schema:
          type: string
      - name: size
        in: query
        required: false
        description: A checkpoint's size. By default the latest.
        schema:
          type: integer
          minimum: 1
          maximum: 4611686018427387904
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InclusionProof'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/consistency:
    get:
      operationId: proveConsistency
      tags:
      - audit
      summary: Prove that the log has only grown since an earlier checkpoint
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: old_size
        in: query
        required: true
        description: The earlier checkpoint's size.
        schema:
          type: integer
          minimum: 1
          maximum: 4611686018427387904
      - name: size
        in: query
        required: false
        description: A checkpoint's size. By default the latest.
        schema:
          type: integer
          minimum: 1
          maximum: 4611686018427387904
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConsistencyProof'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/keys:
    get:
      operationId: listSigningKeys
      tags:
      - audit
      summary: List the public keys that sign checkpoints and bundles, oldest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublicSigningKeyPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/checkpoint:
    get:
      operationId: getCheckpoint
      tags:
      - audit
      summary: Get a signed checkpoint
      description: 'The latest one covers every event so far, if this process holds the signing key.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: size
        in: query
        required: false
        description: A checkpoint's size. By default the latest.
        schema:
          type: integer
          minimum: 1
          maximum: 4611686018427387904
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignedCheckpoint'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/checkpoints:
    get:
      operationId: listCheckpoints
      tags:
      - audit
      summary: List the signed checkpoints, oldest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The last size of the page before.
        schema:
          default: 0
          type: integer
          minimum: 0
          maximum: 4611686018427387904
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignedCheckpointPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/bundle:
    get:
      operationId: exportEvidence
      tags:
      - audit
      summary: 'Export an evidence bundle: one zip, which `groundscore audit verify` checks offline'
      description: 'It seals what is pending first. The export is itself an event, and the service keeps no copy.


        A run takes four of a bundle''s 250,000 events, and one more for each batch of LLM calls. The export is refused if

        the database lacks any of a run''s items. Even without text, a bundle holds item ids, tags and judge prompts, and
        the

        label, id and tags of every gold pair that measured the judge.


        Roles: admin, auditor.'
      parameters:
      - name: run
        in: query
        required: false
        description: A run that has ended.
        schema:
          type: string
      - name: system
        in: query
        required: false
        description: Or this system's ended runs in the period.
        schema:
          type: string
      - name: since
        in: query
        required: false
        description: From this time. UTC unless it says.
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this time. UTC unless it says.
        schema:
          type: string
      - name: text
        in: query
        required: false
        description: False leaves out users' text.
        schema:
          default: true
          type: boolean
      - name: old_size
        in: query
        required: false
        description: An old checkpoint's size, to prove consistency with.
        schema:
          type: integer
          minimum: 1
          maximum: 4611686018427387904
      - name: other_systems
        in: query
        required: false
        description: Adds other systems' scorecards and gold pairs, and comparisons with them.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/zip:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/audit/check:
    post:
      operationId: checkTrail
      tags:
      - audit
      summary: Check the whole project in the live database, as a bundle is checked
      description: 'It also checks that no event is missing from the log, that no record was added without an event, that
        each run''s

        options are those on record, and that the keys that pair answers follow from their questions. It does not cover

        working state, such as a run''s status, cached verdicts, budgets, keys'' names and roles, and a gate''s worse answers

        past the first 100. Its memory grows with the number of runs.


        Roles: admin, auditor.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CheckRequest'
            example:
              keys: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verification'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/check:
    post:
      operationId: check
      tags:
      - checks
      summary: Check one answer
      description: 'It is judged ahead of batch work. No text is kept and no run is listed, unless a `monitor` samples the
        answer. If

        the answer cannot be judged the reply is an error, never a pass.


        Parts that are set aside are not judged, but their markers must name sources, and so must a reference list''s URLs

        and file names. Headings and lead-ins are judged with the statements under them, so one above code alone is not

        read. A `<think>` that opens a line and is never closed runs to the end of the answer. A link''s address is checked

        only if the link is a citation, and is never requested.


        The repair removes each unsupported or unchecked statement, with the items under it and any code or maths right

        after it. It removes a heading, lead-in or table header that has nothing left under it, and a statement whose own

        words credit the wrong source. The refusing half of a sentence stays. A wrong marker is rewritten in the same style

        where possible. A reference list loses the entries that name no source or are no longer cited, and gains one for a

        newly cited source. A list numbered `1.` keeps its uncited entries. Lists are not renumbered, and citations given
        as

        spans are left to you.


        The result is then read again, without the judge. Unless it has exactly the kept statements, in the same context and

        citing only sources that support them, `repaired` is a plain outline of those statements. So it passes a second

        check, provided that the judge repeats its verdicts.


        With `monitor`, that monitor''s judge and way of reading are the defaults, and an answer that it samples is not

        judged twice. An LLM''s calls are recorded without their replies, under "Inline checks" in the spend by run. A

        worker''s first check with `local` also loads the model, and a worker''s runs wait for a check for up to 2 seconds
        at

        each step.


        The reply is 409 if the monthly budget is spent or the judge needs an operator, 413 past a size limit, and 429 if

        too many checks are under way. It is 503 if the judge fails or takes over 120 seconds, or if Redis or every worker

        is down.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InlineCheck'
            example:
              judge: rule
              question: How often does the ferry run?
              answer: The ferry leaves every forty minutes [1]. Dogs travel free [1].
              sources:
              - The ferry leaves every forty minutes.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckResult'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/comparisons:
    post:
      operationId: compareRuns
      tags:
      - comparisons
      summary: Compare runs on the questions that they share
      description: 'Gives each metric''s paired difference with its 95% interval, overall and by slice, and keeps it on record.


        Each difference is on the questions that its two runs share, so a third run has no bearing on it. Verdicts are

        Holm-corrected for each metric, across the pairs of runs and the slices. An interval may therefore just exclude 0

        and still be no clear difference.


        There is no verdict if under half of the smaller run''s questions are in both, or if the runs were scored

        differently, as a gate defines that. Link checks void only hallucination, and embedding models only relevance. Runs

        of different systems may have their own `markers` and `index_base`.


        There is also no verdict if the leading run left out or refused over 5% of the questions that the other answered,
        or

        if its lead is gone once those count as failures. The other''s refusals excuse as many, and a question that the other

        marks `should_abstain` does not count. The same holds if the lead is gone once unchecked citations and statements

        count as failures in both runs. A run that skipped questions can still be called worse.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
            example:
              runs:
              - run_6597a1c0de4219f3b7c20d1
              - run_6597a1d45b8c07e2a96f431
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listComparisons
      tags:
      - comparisons
      summary: List comparisons, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, or the runs' ids or names, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ComparisonEntryPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/comparisons/{comparison_id}:
    get:
      operationId: getComparison
      tags:
      - comparisons
      summary: Get a comparison, as it was made
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: comparison_id
        in: path
        required: true
        description: The comparison id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/vendor-reports:
    post:
      operationId: createVendorReport
      tags:
      - comparisons
      summary: Make a vendor report
      description: 'A comparison that adds the judge''s meta-evaluation, the test set''s strata and share of hard cases, and
        how much of

        each vendor''s output could not be checked.


        A vendor is named by its run''s `system`. `难度: 难` also marks a hard case by default. Each vendor has three

        examples from the shared questions, whose text is read when the report is opened, so erasure removes it. Past

        four vendors, an example shows one statement. The printed report shows faithfulness for eight tag values, and the

        screen shows the main scores for 200.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VendorReportRequest'
            example:
              runs:
              - run_6597a1c0de4219f3b7c20d1
              - run_6597a1d45b8c07e2a96f431
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VendorReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listVendorReports
      tags:
      - comparisons
      summary: List vendor reports, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, or the runs' ids or names, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ComparisonEntryPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/vendor-reports/{report_id}:
    get:
      operationId: getVendorReport
      tags:
      - comparisons
      summary: Get a vendor report, as it was made
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: report_id
        in: path
        required: true
        description: The report id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VendorReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/erasures:
    post:
      operationId: eraseText
      tags:
      - erasure
      summary: Erase items' text from everywhere it is kept, for good
      description: 'Labels, scores, item ids and tags stay, and proofs still verify. A legal hold refuses the whole request.


        It removes an item''s question, answer, sources and reference, the text in its verdicts, the judge''s replies, cached

        verdicts, and the warnings that name unknown fields. It follows the item into gold sets, meta-evaluations, pairwise

        runs and runs judged again, and from such a copy back to its original. Text that a judge returns afterwards is

        dropped, and a download that is under way breaks off. By tags, or by id with `all_runs`, it also reaches waiting

        traces and drops their later spans.


        Erasing a gold version takes its guideline and its imported pairs. Pairs that were drawn from a run go with that

        run''s items, and a guideline that was frozen into a gold version goes with that version.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ErasureRequest'
            example:
              tags:
                customer: c-1042
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erasure'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/retention:
    get:
      operationId: getRetention
      tags:
      - erasure
      summary: Get how long text is kept
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    put:
      operationId: setRetention
      tags:
      - erasure
      summary: Set how long text is kept
      description: 'It applies to past runs too: text that is already older is erased within minutes.


        It is checked every 10 minutes, and is suspended for whatever a legal hold covers.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Retention'
            example:
              days: 365
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/holds:
    post:
      operationId: placeHold
      tags:
      - erasure
      summary: Place a legal hold on a run or on the whole project
      description: 'A hold on a run covers its items and their copies, and its samples, sign-offs and decisions.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/HoldRequest'
            example:
              reason: Dispute 2027-014
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hold'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listHolds
      tags:
      - erasure
      summary: List legal holds, released ones included
      description: 'Roles: admin, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HoldPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/holds/{hold_id}:
    delete:
      operationId: releaseHold
      tags:
      - erasure
      summary: Release a legal hold
      description: 'Roles: admin.'
      parameters:
      - name: hold_id
        in: path
        required: true
        description: The hold id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hold'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gates:
    post:
      operationId: decideGate
      tags:
      - gates
      summary: Gate a run
      description: 'Pairs its answers with the baseline''s by question, and answers pass, fail or inconclusive. The decision
        is kept on

        record, with any waivers and any policy file.


        Questions match whatever their spacing, letter case or character width. An answer whose question is missing or

        erased is matched by its id. Runs with nothing in common are compared as separate samples. Several answers to one

        question count as one cluster. Completeness is compared only where both runs have a `reference`, and a refusal is

        excused only if both mark its question `should_abstain`. A metric that neither run has is skipped, and one that only

        one run has makes the gate inconclusive.


        A margin passes if the worse one-sided bound of the paired difference is within it. The bounds'' variance has half
        a

        count added each way (Agresti and Min), so that three like answers prove nothing. A margin also passes if no

        question got worse, and either there are `min_questions` or the runs hold the very same items. Under a cascade, only

        the answers that its expert saw count towards `min_questions`.


        A margin that has not passed fails if the run is clearly worse, by an exact test on the questions that changed. The

        test swaps each question''s two answers in up to 4,096 ways. At the default confidence, the run is clearly worse if

        at most 4% of the swaps look as bad on their worst rule. Each question also counts once across the rules, as worse

        or better. If only that count is clear, the rules that fell fail as `worse_together`. Rules on the worst 5%, and

        unpaired runs, use a t-test with Holm''s correction instead. `more_answers` comes from ((z_alpha + z_beta) sd /

        margin)^2, at 80% power.


        `different_judges` is found if the judge versions, reader versions, embedding models, link checks, `markers`,

        `index_base` or `scope` differ. `dropped_questions` is found if the run lacks a question of the baseline or the

        regression set, has fewer answers to one, or lacks a `reference` or `should_abstain` that a rule needs. To erase a

        waiver''s reason, erase the record with the decision''s id.


        With an admin''s key or `files_may_loosen`, a policy file alone decides the rules. Otherwise the worse of its

        decision and the `default` policy''s stands. In both cases a waiver must be allowed by both policies, and an obstacle

        that `default` does not let anyone waive stands. On the command line, a `--policy` with a `/` is a file, and any

        other is a saved policy if there is one of that name.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GateRequest'
            example:
              run: run_6597a1c0de4219f3b7c20d1
              waivers:
              - condition: unvalidated_judge
                reason: Its gold set is still being labelled.
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GateDecision'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listGateDecisions
      tags:
      - gates
      summary: List gate decisions, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: system
        in: query
        required: false
        description: Only this system's decisions.
        schema:
          type: string
      - name: run
        in: query
        required: false
        description: Only this run's decisions.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, decision or policy, or the run's id or name, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `decision`, `policy`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GateEntryPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gates/{gate_id}:
    get:
      operationId: getGateDecision
      tags:
      - gates
      summary: Get a gate decision
      description: 'A reviewer gets it `blind`: without what would show the judge''s verdict on an answer.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: gate_id
        in: path
        required: true
        description: The gate id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GateDecision'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gates/{gate_id}/worse:
    get:
      operationId: listWorseAnswers
      tags:
      - gates
      summary: List the answers that got worse, each beside the baseline's. Those that lost most come first
      description: 'Where a question has several answers, each run''s first is shown. A decision made by an earlier release
        lists only

        the 100 that it recorded.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: gate_id
        in: path
        required: true
        description: The gate id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 25
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The last rank of the page before.
        schema:
          default: 0
          type: integer
          minimum: 0
          maximum: 1000000000
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorseAnswerPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gates/{gate_id}/waivers:
    post:
      operationId: waiveConditions
      tags:
      - gates
      summary: Waive conditions of a gate decision
      description: 'Decides the same gate again with these waivers added, and gives the new decision. The earlier one stays
        on record.


        Roles: admin, submitter.'
      parameters:
      - name: gate_id
        in: path
        required: true
        description: The gate id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WaiverRequest'
            example:
              waivers:
              - condition: unvalidated_judge
                reason: Its gold set is still being labelled.
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GateDecision'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gates/{gate_id}/summary:
    get:
      operationId: getGateSummary
      tags:
      - gates
      summary: Get a gate decision as Markdown or JUnit XML
      description: 'The JUnit file has a failure or an error exactly when the exit code is not 0.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: gate_id
        in: path
        required: true
        description: The gate id.
        schema:
          type: string
      - name: format
        in: query
        required: false
        description: The form to give.
        schema:
          default: markdown
          enum:
          - junit
          - markdown
      responses:
        '200':
          description: OK
          content:
            text/markdown:
              schema:
                type: string
            application/xml:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/policies:
    post:
      operationId: savePolicy
      tags:
      - gates
      summary: Save a gate policy
      description: 'A change makes a new version. A policy named `default` takes the built-in one''s place.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPolicy'
            example:
              name: release
              rules:
              - metric: faithfulness
                margin: 0.03
                floor: 0.8
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listPolicies
      tags:
      - gates
      summary: List every saved version of every policy, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyVersionPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/policies/{name}:
    get:
      operationId: getPolicy
      tags:
      - gates
      summary: 'Get a policy: its latest version by `NAME`, or another by `NAME@VERSION`'
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: name
        in: path
        required: true
        description: The name.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-versions:
    post:
      operationId: importGold
      tags:
      - gold sets
      summary: Import labelled pairs as a gold set's next version
      description: 'If the set already has a version with this content, that one is given. A bad pair refuses them all.


        A claim is judged as it stands, and is not split into sentences. Pairs without an id are numbered from 1, or on from

        those appended to. By default, the pairs of one claim are a group. The guideline carries over unless another is

        given. Labels that a model gave, or that were flagged, keep that status under any name until an admin retires the

        sets that hold them.


        With `append`, a pair that has the id of an earlier one relabels it, and must have the same text. A pair without an

        id, or from a sample, relabels the one that has its text.


        In a file, several sources may be columns such as `source_1`, and `stratum`, `type`, `risk`, `model` and

        `model_family` are tags without a prefix. If there is no other source column, `context` is the source, but

        `claim_context` never is. A context is a list, or has one entry on each line.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GoldImport'
            example:
              name: support
              pairs:
              - id: p1
                claim: Dogs travel free.
                source: A dog's ticket costs 2 euros.
                label: NOT_SUPPORTED
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-sets:
    get:
      operationId: listGoldSets
      tags:
      - gold sets
      summary: List gold sets, with each version's age and uses
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id or name, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldSetPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-sets/{name}:
    get:
      operationId: getGoldSet
      tags:
      - gold sets
      summary: Get a gold set with its versions
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: name
        in: path
        required: true
        description: The name.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldSet'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-sets/{name}/retire:
    post:
      operationId: retireGoldSet
      tags:
      - gold sets
      summary: Retire a gold set, for good
      description: 'Its meta-evaluations stay on record, but no longer pass or fail any judge.


        Roles: admin.'
      parameters:
      - name: name
        in: path
        required: true
        description: The name.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RetireRequest'
            example:
              reason: The product that it covered was withdrawn.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldSet'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-versions/{gold}:
    get:
      operationId: getGoldVersion
      tags:
      - gold sets
      summary: Get a gold version
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: gold
        in: path
        required: true
        description: The gold.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-versions/{gold}/pairs:
    get:
      operationId: listGoldPairs
      tags:
      - gold sets
      summary: List a gold version's pairs
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: gold
        in: path
        required: true
        description: The gold.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShownPairPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-versions/{gold}/diff:
    get:
      operationId: diffGoldVersions
      tags:
      - gold sets
      summary: Show what a version changed, calling out removed hard cases and changed labels
      description: 'Text that two samples took from different runs counts as different, unless the second sample was appended.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: gold
        in: path
        required: true
        description: The gold.
        schema:
          type: string
      - name: against
        in: query
        required: false
        description: A version of its set. By default, the one before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldDiff'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /healthz:
    get:
      operationId: checkHealth
      tags:
      - health
      summary: Check that the process is up
      description: No key is needed.
      security: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /readyz:
    get:
      operationId: checkReadiness
      tags:
      - health
      summary: Check that work can be stored and done
      description: No key is needed.
      security: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
        '503':
          description: Service Unavailable
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
  /v1/systems:
    get:
      operationId: listSystems
      tags:
      - history
      summary: List the systems that runs have named
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the name or last version, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `name`, `runs`, `last_run`. A leading `-` reverses it. Default: `name`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SystemPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/history:
    get:
      operationId: getHistory
      tags:
      - history
      summary: Get a system's history
      description: 'Its ended runs, newest first, with its baselines, each metric''s trend, and a mark at each change of judge.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: system
        in: query
        required: true
        description: The system's name.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the run's id, version or judge, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/baselines:
    post:
      operationId: setBaseline
      tags:
      - history
      summary: Make a run a baseline of its system
      description: 'Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewBaseline'
            example:
              run: run_6597a1c0de4219f3b7c20d1
              name: production
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Baseline'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/rejudge:
    post:
      operationId: rejudgeRun
      tags:
      - history
      summary: Judge a stored run again
      description: 'Makes a new run of the same items, system and version, for another judge. The first run is left as it
        is.


        Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RejudgeRequest'
            example:
              judge: rule
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/regression-sets:
    post:
      operationId: freezeRegressionSet
      tags:
      - history
      summary: Freeze a run's questions as a regression set
      description: 'Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRegressionSet'
            example:
              name: core
              run: run_6597a1c0de4219f3b7c20d1
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegressionSet'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listRegressionSets
      tags:
      - history
      summary: List regression sets
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegressionSetPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/regression-sets/{name}:
    get:
      operationId: getRegressionSet
      tags:
      - history
      summary: Get a regression set, by its name or id
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: name
        in: path
        required: true
        description: The name.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegressionSet'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/regression-sets/{name}/questions:
    get:
      operationId: listRegressionQuestions
      tags:
      - history
      summary: List a regression set's questions, in order, without any that were erased
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: name
        in: path
        required: true
        description: The name.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QuestionPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/items:
    get:
      operationId: listItems
      tags:
      - items
      summary: List a run's items with their verdicts, in the order posted
      description: '`sort=-faults` gives the worst first. That, and a search with `count`, reads the whole run. Erased text
        matches no

        search.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: finding
        in: query
        required: false
        description: Only items with this finding.
        schema:
          $ref: '#/components/schemas/Finding'
      - name: tag
        in: query
        required: false
        description: 'Only items tagged so: `NAME=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, question or answer, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `posted`, `faults`. A leading `-` reverses it. Default: `posted`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ItemResultPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    post:
      operationId: addPart
      tags:
      - runs
      summary: Add a part to an open run
      description: 'Judging starts with the first part. A part without `open: true` is the last.


        Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PartRequest'
            example:
              items:
              - id: ferry-1
                question: How often does the ferry run?
                answer: The ferry leaves every forty minutes [1]. Dogs travel free [2].
                sources:
                - id: '1'
                  title: Timetable
                  text: The ferry leaves every forty minutes.
                tags:
                  risk: low
              open: false
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/item:
    get:
      operationId: getItem
      tags:
      - items
      summary: Get one item as it was posted, with its verdicts
      description: 'The id is a query parameter because it may hold any character.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: id
        in: query
        required: true
        description: Its id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ItemDetail'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/export:
    get:
      operationId: exportItems
      tags:
      - items
      summary: Export a run's results
      description: 'JSONL has a line for each item. CSV has a row for each citation, and is safe to open in a spreadsheet.


        The CSV is UTF-8 with a byte order mark, and also has a row for a statement or an item without citations. Most

        columns are the result''s fields of the same name. `evidence` holds ranges of code points in the source at

        `source_position`, which counts from 0. `context` is what stands above the statement. On an item''s first row,

        `set_aside` gives each part''s reason, range and first 500 characters.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: format
        in: query
        required: false
        description: The file's format.
        schema:
          default: jsonl
          enum:
          - csv
          - jsonl
      - name: finding
        in: query
        required: false
        description: Only items with this finding.
        schema:
          $ref: '#/components/schemas/Finding'
      - name: tag
        in: query
        required: false
        description: 'Only items tagged so: `NAME=VALUE`.'
        schema:
          type: array
          items:
            type: string
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/judge-fits:
    post:
      operationId: startJudgeFit
      tags:
      - judge fits
      summary: Calibrate `local` on half of a gold version, save it under a name, and measure it on the other half
      description: 'Both measurements go through the ordinary queue. A name that exists gets its next version.


        The version needs 30 distinct pairs, with 5 `SUPPORTED` and 5 not, in groups that allow halves of at least 10 pairs

        with both kinds. The split is always the same, keeps groups and copies together, and balances languages and labels.

        The work takes as long as judging the set one and a half times.


        The fitted judge passes a statement when `scale * log_odds + shift` is at least 0. The two numbers come from a

        logistic regression, with normal priors of standard deviation 0.5 on the scale''s logarithm and 1 on the shift. A

        language with 30 fitted pairs, 5 of each kind, gets numbers of its own. The outcome is `helped` if the paired 95%

        interval of the gain in kappa is above 0, `unclear` if the gain could be chance, and otherwise `did_not_help`. The

        judge is saved whatever the outcome.


        No meta-evaluation of the fitted judge, or of a panel or cascade that holds it, counts the fitted pairs or others
        in

        their groups. A pair is known in any set by its claim and sources. Once its text is erased, it is known only in its

        own set, by its id.


        Roles: admin.'
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitRequest'
            example:
              name: ours
              gold: support
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeFit'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/judge-fits/{fit_id}:
    get:
      operationId: getJudgeFit
      tags:
      - judge fits
      summary: Get a fit's progress, its judge, and whether fitting helped
      description: 'With `Prefer: wait=N`, waits for it to end or pause.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: fit_id
        in: path
        required: true
        description: The fit id.
        schema:
          type: string
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeFit'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/judges:
    post:
      operationId: saveJudge
      tags:
      - judges
      summary: 'Save a judge: an LLM, a panel or a cascade'
      description: 'Saving under a name that exists adds its next version, unless nothing has changed. Runs that name the
        judge then

        use that version; NAME@2 pins one.


        The models that get the effort `low` by default are GPT-5 and later, the o series, Claude 5 and later, and Gemini

        2.5 and later. Any other is sent no effort. Guidance that takes the instructions past 1,024 tokens is marked for the

        provider''s prompt cache. If sources had to be narrowed or an answer split over calls, the item''s `notes` say so,
        and

        a larger `window` helps if the model has room.


        A `decisions` judge gives each verdict''s probability, and says `SUPPORTED` when that is over 0.5. Its evidence is

        the sentences that share most terms with the statement, so a paraphrase may have none. It can have guidance, and be

        part of a panel or a cascade. It takes no effort, batch or flex, and cannot judge pairwise.


        A panel''s verdict is the median of its members'' labels, and a tie goes to the lower label. `finding=disputed` lists

        the answers on which members disagreed.


        With `unsure`, an answer''s chance of going to a cascade''s expert is the square root of the screen''s mean doubt
        about

        its statements, and at least `share`. A statement''s doubt is the probability that its least sure verdict is wrong,

        so a mean doubt of 9% gives a chance of 30%. With `flagged`, the chance is 1 if any verdict is disputed or short of

        `SUPPORTED`, and otherwise `share`. A screen that gives no probabilities, such as a panel or a chat model, works as

        `flagged`. If the screen fails on an answer, the expert judges it alone. A rerun escalates the same answers. The

        worst 5% are ranked by weighted counts, which favours answers where the expert found more than the screen.


        When a release changes a judge, its name, `NAME@VERSION` and id all lead to a successor with the same settings and

        no cached verdicts. The successor of a name''s latest version is that name''s next version. That of an earlier one,

        such as `clinical@1`, is listed under the name `clinical@1`. If a longer prompt leaves no room in a judge''s

        `window`, its successor has the smallest window that does.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/NewLlmJudge'
              - $ref: '#/components/schemas/NewPanel'
              - $ref: '#/components/schemas/NewCascade'
              discriminator:
                propertyName: kind
                mapping:
                  llm: '#/components/schemas/NewLlmJudge'
                  panel: '#/components/schemas/NewPanel'
                  cascade: '#/components/schemas/NewCascade'
            example:
              kind: llm
              name: clinical
              provider: openai
              model: gpt-6-luna
              effort: low
              guidance: A dose is supported only if its amount, unit and frequency all match.
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listJudges
      tags:
      - judges
      summary: 'List judge versions, oldest first: the saved ones, and those that runs have used'
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: name
        in: query
        required: false
        description: Only this judge's versions.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id or name, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeVersionPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/judges/{judge}:
    get:
      operationId: getJudge
      tags:
      - judges
      summary: 'Get a judge version, with its whole prompt: by its id, by NAME@VERSION, or by name for the latest'
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: judge
        in: path
        required: true
        description: The judge.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/providers:
    get:
      operationId: listProviders
      tags:
      - judges
      summary: List the LLM providers that the operator has configured
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProviderSummaryPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/project:
    get:
      operationId: getProject
      tags:
      - keys
      summary: Get the project that this key belongs to
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/projects:
    post:
      operationId: createProject
      tags:
      - keys
      summary: Create a project, with its first admin key
      description: 'Only an admin of the project named `default` may. The key that made a project has no access to it.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProjectRequest'
            example:
              name: support-bot
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewProject'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/keys:
    post:
      operationId: createKey
      tags:
      - keys
      summary: Create an API key
      description: 'Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
            example:
              role: submitter
              name: billing-backend
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewApiKey'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listKeys
      tags:
      - keys
      summary: List the project's keys, without their secrets
      description: 'Roles: admin, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, name or role, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`, `role`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApiKeyPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/keys/{key_id}:
    delete:
      operationId: revokeKey
      tags:
      - keys
      summary: Revoke a key, at once
      description: 'Roles: admin.'
      parameters:
      - name: key_id
        in: path
        required: true
        description: The key id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApiKey'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/meta-evaluations:
    post:
      operationId: startMetaEvaluation
      tags:
      - meta evaluations
      summary: Measure a judge against a gold version, through the ordinary queue
      description: 'If it pauses, resume its `run_id` or `probe_run_id`. Once it has ended it never changes, so if pairs went
        unjudged,

        measure again and let the cache answer the others. Hard cases count in its figures. Intervals use the delta method,

        clustered by group.


        With `probes`, `evidence_position` puts the evidence before and after neutral padding, `source_order` reverses the

        sources among three neutral ones, and `length` pads a pair with 2,000 to 8,000 characters. A bias is found if labels

        drift one way or away from the gold, by an exact sign test at p < 0.01. `stability` asks twice, and is found if over

        5% of pairs change sides. `self_preference` compares false support for pairs from the judge''s own model family and

        from others. It needs 10 unsupported pairs on each side, tagged with their `model` or `model_family`.


        A probe is `not_tested` on under 20 pairs. It takes at least 9 pairs moving one way to find a bias, so `not_found`

        does not prove that there is none. Probes do not change trust.


        Roles: admin, submitter.'
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MetaRequest'
            example:
              gold: support
              judge: rule
              probes: true
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetaEvaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listMetaEvaluations
      tags:
      - meta evaluations
      summary: List meta-evaluations, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: judge_version_id
        in: query
        required: false
        description: Only this judge version's.
        schema:
          type: string
      - name: gold_set
        in: query
        required: false
        description: Only those on the set of this name.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, judge or gold set, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `judge`, `gold_set`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetaEvaluationPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/meta-evaluations/{evaluation_id}:
    get:
      operationId: getMetaEvaluation
      tags:
      - meta evaluations
      summary: Get a meta-evaluation's progress and verdict
      description: 'With `Prefer: wait=N`, waits for it to end or pause.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: evaluation_id
        in: path
        required: true
        description: The evaluation id.
        schema:
          type: string
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetaEvaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/meta-evaluations/{evaluation_id}/report:
    get:
      operationId: getMetaReport
      tags:
      - meta evaluations
      summary: Get a finished meta-evaluation's metrics, probes, worst misses and predictions
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: evaluation_id
        in: path
        required: true
        description: The evaluation id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetaReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/gold-versions/{gold}/ranking:
    get:
      operationId: rankJudges
      tags:
      - meta evaluations
      summary: Rank the judges measured on a gold version, with paired differences from the first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: gold
        in: path
        required: true
        description: The gold.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ranking'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/trust-bars:
    get:
      operationId: getTrustBars
      tags:
      - meta evaluations
      summary: Get what a judge must reach to be validated in this project
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Bars'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    put:
      operationId: setTrustBars
      tags:
      - meta evaluations
      summary: Set what a judge must reach to be validated. It applies to past meta-evaluations too
      description: 'Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Bars'
            example:
              pairs: 100
              f1: 0.85
              kappa: 0.6
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Bars'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors:
    post:
      operationId: createMonitor
      tags:
      - monitors
      summary: Create a monitor
      description: 'A threshold is from 0.001 to 0.999. It is a ceiling where lower is better, as for hallucinated or unchecked

        citations and for refusals of any kind, and otherwise a floor. `dead_url` needs `check_urls`, and `answer_relevance`

        needs the `local` judge. A daily budget needs a model with a known price.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMonitor'
            example:
              name: support-bot
              judge: rule
              sample_rate: 0.1
              thresholds:
                faithfulness: 0.8
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitor'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listMonitors
      tags:
      - monitors
      summary: List the monitors that are not archived
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id or name, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`, `alerting`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MonitorPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}:
    get:
      operationId: getMonitor
      tags:
      - monitors
      summary: Get a monitor's settings
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitor'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    patch:
      operationId: changeMonitor
      tags:
      - monitors
      summary: Change a monitor's sampling, budget, `stale_after_seconds` or destinations
      description: 'Roles: admin.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MonitorChange'
            example:
              sample_rate: 0.25
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitor'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: archiveMonitor
      tags:
      - monitors
      summary: Archive a monitor
      description: 'It takes no more answers and frees its name. Its scorecards and alerts stay, under its id.


        Roles: admin.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitor'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}/answers:
    post:
      operationId: postLiveAnswers
      tags:
      - monitors
      summary: Send live answers to a monitor
      description: 'Send them all: the monitor draws its own sample. A lone item may be the whole body, without `items`.

        A post with a bad item is refused whole.


        Each post with a sampled answer makes a run, so batches are much cheaper at volume. Those runs are left out of

        `GET /v1/runs`, but are read, audited and erased like any other. One that a budget or a bad provider key pauses is

        cancelled. Send an `Idempotency-Key` if you retry.


        Answers count in the order received. A scored post waits up to 3 seconds for earlier ones, and is then watched

        without them. When the slow post ends, the answers are counted again in order. If an alert, a recovery or 20,000

        more answers came in between, it adds only to the counts and the windows.


        Roles: admin, submitter.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LiveAnswers'
            example:
              items:
              - answer: The ferry leaves hourly [1].
                sources:
                - The ferry leaves hourly.
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}/state:
    get:
      operationId: getMonitorState
      tags:
      - monitors
      summary: Get a monitor's state
      description: 'Cheap enough to poll. `healthy` is true only if every metric has fresh data and none is alerting.


        Silence does not end an alert. The judge counts as failing when a run is paused, or when about half of the latest

        answers are unjudged: seven in a row start that, and seven scored ones end it. A stream of nothing but refusals ends

        in `no_data`, and so does an archived monitor.


        After an upgrade that changes the judge or the reader, the monitor forgets the old scores, records

        `monitor.upgraded`, and cuts that window in two. Answers that were waiting count as unjudged. A metric that was `ok`

        is so again once 30 new answers hold its threshold. If they fall short from the start, the status is `no_data` until

        they recover, and `monitor.went_quiet` is sent. An alert stands until the new scores recover.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MonitorState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}/windows:
    get:
      operationId: listWindows
      tags:
      - monitors
      summary: List a monitor's scorecards by time window, newest first
      description: 'A window''s worst answers are named `RUN/ITEM`. Each window is computed when it is read, in time that
        grows with its

        answers, so poll the state instead.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      - name: period
        in: query
        required: false
        description: A window's length. Windows follow UTC.
        schema:
          default: hour
          enum:
          - day
          - hour
          - week
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 24
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The `start` of the page before's last window.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WindowPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}/alerts:
    get:
      operationId: listAlerts
      tags:
      - monitors
      summary: List a monitor's alerts and recoveries, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, metric or kind, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/monitors/{monitor}/failures:
    get:
      operationId: listFailingAnswers
      tags:
      - monitors
      summary: List the answers that count against a monitor's metrics, newest first
      description: 'An alert''s period runs from the 100 answers before the post that raised it until its recovery.


        An answer counts if it has one fault of the metric''s kind, or if its relevance is under the threshold.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: monitor
        in: path
        required: true
        description: The monitor.
        schema:
          type: string
      - name: alert
        in: query
        required: false
        description: An alert's id, for its metric and period.
        schema:
          type: string
      - name: metric
        in: query
        required: false
        description: By default, any that the monitor watches.
        schema:
          type: string
      - name: since
        in: query
        required: false
        description: From this time. UTC unless it says.
        schema:
          type: string
      - name: until
        in: query
        required: false
        description: Before this time. UTC unless it says.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 25
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, question or answer of one of the first 1,000, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `posted`. A leading `-` reverses it. Default: `-posted`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FailingAnswers'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/pairwise:
    post:
      operationId: startPairwise
      tags:
      - pairwise
      summary: Judge two runs' answers, or posted pairs, against each other
      description: 'Each pair takes two calls. Pairs that carry `winner` measure the judge against people''s preferences.


        The judge must be a single LLM, and its saved `guidance` is not used. It sees the question, any reference, both

        sides'' sources pooled, and the answers as "first" and "second". An answer that names its own vendor is shown as

        written. Sources are narrowed to fit the judge''s window, but answers are never cut, so a pair that does not fit is

        unjudged.


        Several answers to one question are matched by id where the runs'' ids agree, and otherwise in the order posted.

        Erasing either answer erases the pair''s text and reasons, and leaves the report as it was.


        Roles: admin, submitter.'
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPairwise'
            example:
              judge: openai:gpt-6-luna
              pairs:
              - question: How often does the ferry run?
                answer_a: Hourly.
                answer_b: Often.
                winner: A
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pairwise'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listPairwise
      tags:
      - pairwise
      summary: List pairwise runs, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PairwisePage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/pairwise/{run_id}:
    get:
      operationId: getPairwise
      tags:
      - pairwise
      summary: Get a pairwise run's report
      description: 'With `Prefer: wait=N`, answers as soon as the run has ended or paused, or after N seconds.


        `better` names a side if the win rate''s 95% interval excludes 0.5. Intervals count pairs that share a question as

        one cluster, and the win rate''s adds one win to each side. A pair on which either call failed is in no figure.

        `safety_pass_a` and `safety_pass_b` are the shares of answers that both orders call safe.


        In `people`, `accuracy` includes ties. `accuracy_where_people_chose` leaves out people''s ties, and counts the

        judge''s as misses. A judge whose `longer_wins` is well above `people_prefer_longer` favours length.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PairwiseResult'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/pairwise/{run_id}/pairs:
    get:
      operationId: listJudgedPairs
      tags:
      - pairwise
      summary: List each pair's outcome, with the judge's reasons in both orders
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgedPairPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/preview:
    post:
      operationId: previewBatch
      tags:
      - preview
      summary: Preview the statements and citations that a batch is read into
      description: 'Takes the body of `POST /v1/runs` or of `POST /v1/runs/upload`, and refuses what they would. No judge
        is called and

        nothing is stored.


        Beside the forms that `ReadingOptions` lists, markers include `[1，2]`, `[2, p. 14]`, `[^name]`, `^1^`, `##0$$`,

        `[Document 2]`, `[web:2]`, `<cite>2</cite>`, `{{source:2}}`, "According to Source 2,", `(Source: Fares, p. 3)`,

        `[[1]](url)`, FastGPT''s `[id](CITE)` and "Lee (2020)". `【4:0†file.pdf】` is matched by the id `4:0`, then the file

        name, then the number after the colon. `turn0search3` is matched by that id, then its last number. GraphRAG''s

        numbers are ids. An author and year cite the sources whose id or title holds both.


        A marker after a full stop cites the sentence before, unless it is the subject of the next, as in "[3] says that".
        A

        marker on a heading, lead-in, parent item or caption cites only the statements under it that have none of their own.

        Prose also uses `[S2]` and `(Lee, 2020)`, so they are read only in an answer with no other marker, and at least one

        author and year must be a source''s. Even with `parenthesis`, "equation (2)" does not cite. Nor do `[sic]`, an

        interval such as `[0, 100]`, a task box, or a URL that the sentence is about. An empty span, or one over punctuation

        alone, cites the statement before it.


        A link is matched without its scheme, `www.`, closing slash, fragment and tracking parameters. A URL that is no

        source''s is hallucinated, unless the link''s number or words name a source that has no URL. A link whose words are

        part of the sentence cites only if its URL is a source''s. If the sources have URLs, every URL in a reference list

        must be one of them. An unknown name is hallucinated if it follows "Source:", or is written like a file, the

        sources'' ids or the answer''s other citations. A name after "Source:" is also looked for in each source''s first
        1,000

        characters. A marker of no source that stands outside the statements counts once, and so does a range as wide as

        `[1-99999]`.


        Ranges, spans, lead-ins, shared names and paragraph scope multiply citations. An answer that comes to over 10,000
        is

        refused here, and is `unjudged` in a run.


        A batch is read with `index_base: 0`, and a warning, if many of its first 50 answers cite `[0]` and next to none

        needs counting from 1. A run in parts is settled by its first part, and each post to a monitor by itself. There is

        also a warning if a run has no citations, if most point at no source, or if over a quarter of its first answers cite

        nothing but hold what might be markers.


        A bare "Yes." stays with the statement after it. A table''s row is read with its header, as in "Ticket: Adult; Price:

        $30". A heading or lead-in that asserts a fact is a statement, and so is prose in a code fence. A classifier tells

        statements from courtesies and refusals, and favours statements. A blank answer, or one that only asks a question

        back, has no statements and is not a refusal.


        An item''s `abstained` decides the abstention metrics. With `true`, uncited sentences are taken as part of the

        refusal, unless they are likelier to be statements in English or Chinese. With `false`, an answer that reads as a

        refusal is judged as statements.


        Roles: admin, submitter.'
      parameters:
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunRequest'
            example:
              items:
              - answer: The ferry leaves every hour [1].
                sources:
                - It leaves every forty minutes.
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadForm'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/report:
    get:
      operationId: downloadRunReport
      tags:
      - reports
      summary: Download an ended run's scorecard as a report
      description: 'It shows the judge''s trust, the worst answers, and every sign-off with its waiver.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: language
        in: query
        required: false
        description: English, or Simplified Chinese.
        schema:
          default: en
          enum:
          - en
          - zh
      responses:
        '200':
          description: OK
          content:
            text/html:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/vendor-reports/{report_id}/report:
    get:
      operationId: downloadVendorReport
      tags:
      - reports
      summary: Download a vendor report
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: report_id
        in: path
        required: true
        description: The report id.
        schema:
          type: string
      - name: language
        in: query
        required: false
        description: English, or Simplified Chinese.
        schema:
          default: en
          enum:
          - en
          - zh
      responses:
        '200':
          description: OK
          content:
            text/html:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs:
    post:
      operationId: createRun
      tags:
      - runs
      summary: Score a batch of answers
      description: 'Answers 202 once the batch is safely stored. With `Prefer: wait=N`, answers 200 with the scorecard and
        every item if

        the run ends in time. A batch with a bad item is refused whole, and nothing is stored. The body may be gzipped.


        An item may be anything that a record of a JSON file may be, but there is no column mapping. If every source of an

        item has `text`, then their `metadata` and other names for `url` and `title` are not read, except in LlamaIndex''s

        nodes.


        A document''s text is LangChain''s `page_content`, LlamaIndex''s `text` or `text_resource.text`, Haystack''s

        `content` or OpenInference''s `document.content`, in any of their serialised forms and with or without a score.

        In another object or its metadata, the text is `text`, `content`, `contents`, `passage`, `chunk`, `body`,

        `snippet`, 内容, 正文 or 文本, and a list of strings is joined. An object without such a field is a record, whose

        JSON is the text. A source has no text if `text` is null, or if it holds only an id, a URL, a title and a

        retriever''s notes, such as `score` or `page`.


        `metadata` or `meta` supplies what a document lacks. The URL is the first web address among `source`, `url`,

        `source_url`, `link` and `uri`. The title is whichever of `source`, `title`, `file_name`, `file_path`, `file`,

        `path` and `name` the answer mentions, or else the first. An `id`, `source_id`, `doc_id`, `document_id`, `chunk_id`,

        `node_id` or `id_` there is used only if the answer cites by it.


        Chat messages may have the shapes of OpenAI, Anthropic, Gemini, LangChain, LlamaIndex, Haystack, OpenInference or

        OpenTelemetry. The last message must be the assistant''s, and more than a tool call. Earlier turns are stored as part

        of the question. Thinking and images are not read. A message with a provider''s own citations is refused, since they

        would be lost: post it as a `response`.


        With `format`, a response may be the wire''s JSON or an SDK''s dump, and may stand alone as an item. Its citations
        are

        the provider''s annotations or spans, or the markers in the answer for Azure and Perplexity. An OpenAI link or file

        citation cites the text before it. Thinking and remarks before a search are left out. Where a span has both offsets

        and text, the text decides, and the item is refused if the answer lacks it. A response in another format is refused

        too. The text of a source that you supply replaces a quote or a snippet, but not a retrieved chunk or a fetched

        page. A supplied source that matches nothing is kept, uncited.


        Roles: admin, submitter.'
      parameters:
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunRequest'
            example:
              judge: rule
              system: support-bot
              items:
              - id: ferry-1
                question: How often does the ferry run?
                answer: The ferry leaves every forty minutes [1]. Dogs travel free [2].
                sources:
                - id: '1'
                  title: Timetable
                  text: The ferry leaves every forty minutes.
                tags:
                  risk: low
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScoredRun'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listRuns
      tags:
      - runs
      summary: List runs, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: system
        in: query
        required: false
        description: Only this system's runs.
        schema:
          type: string
      - name: status
        in: query
        required: false
        description: Only runs in this state.
        schema:
          $ref: '#/components/schemas/RunStatus'
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, system, version or judge, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`, `answers`, `judge`, `faithfulness`, `citation_precision`, `citation_recall`,
          `citation_hallucination`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}:
    get:
      operationId: getRun
      tags:
      - runs
      summary: Get a run
      description: 'With `Prefer: wait=N`, answers as soon as the run has ended or paused, or after N seconds.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/progress:
    get:
      operationId: followRun
      tags:
      - runs
      summary: Follow a run's progress
      description: 'Server-sent events, each holding the run as JSON: `progress` when it changes, and `end` once it has ended
        or paused.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            text/event-stream:
              schema:
                type: object
                properties:
                  event:
                    type: string
                  data:
                    type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/scorecard:
    get:
      operationId: getScorecard
      tags:
      - runs
      summary: Get a run's scorecard
      description: 'Until the run ends it is provisional, and covers the items judged so far. For a reviewer, `slices` and
        `worst` are

        empty.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: revision
        in: query
        required: false
        description: An earlier revision.
        schema:
          type: integer
          minimum: 1
          maximum: 2147483647
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scorecard'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/cancel:
    post:
      operationId: cancelRun
      tags:
      - runs
      summary: Cancel a run
      description: 'What was already judged is kept, in a scorecard marked incomplete. The rest is unjudged, and can be retried.


        Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/resume:
    post:
      operationId: resumeRun
      tags:
      - runs
      summary: Resume a paused run, with a new budget if need be
      description: 'Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResumeRequest'
            example:
              budget_usd: '10.00'
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/retry:
    post:
      operationId: retryRun
      tags:
      - runs
      summary: Judge a run's unjudged items again
      description: 'The run''s `round` goes up by one. It ends with a new revision of its scorecard, and the earlier ones
        remain.


        Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples:
    post:
      operationId: drawSample
      tags:
      - samples
      summary: Draw a sample of a finished run for people to label
      description: 'Whole answers are drawn in proportion to the strata, and at least two from each. Within a stratum they
        are taken in

        the order of the SHA-256 of `SEED:POSITION`, so anyone can repeat the draw. Unjudged, erased and refused answers are

        not drawn. The default size falls from 50 towards 30 where 50 would ask over 300 labels of each annotator, but

        leaves four answers a stratum. A hard case enters a corrected score only if the draw also picked it.


        A statement has a task for each citation, for its citations together, and for all the sources together. A task that

        would repeat another is asked once. If a task''s final label is `SUPPORTED`, every task that holds its sources and

        more is implied to be too, whatever anyone said of it. If that label is overruled, the implied one stands as its

        annotator''s vote. Implied labels are left out of the agreement.


        With `extends`, the strata carry over, and the correction uses both samples. Freezing includes the finished samples

        that a sample extends, unless one was labelled by people and the other by a model.


        Roles: admin, submitter.'
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleRequest'
            example:
              run_id: run_1
              size: 50
              strata:
              - risk
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listSamples
      tags:
      - samples
      summary: List samples, newest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: run_id
        in: query
        required: false
        description: Only this run's samples.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 20
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id or name of the sample or its run, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`, `name`. A leading `-` reverses it. Default: `-created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SamplePage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/labelling-effort:
    get:
      operationId: estimateLabellingEffort
      tags:
      - samples
      summary: Estimate the pairs, words and minutes that a sample would ask of each annotator
      description: 'It reads up to 100 of the run''s answers, and assumes 300 words a minute and 10 seconds a pair. It expects
        people to

        find supported what the judge did, so a judge that is too strict makes the estimate too high.


        Roles: admin, submitter.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: size
        in: query
        required: false
        description: Answers to draw. By default, as for a draw.
        schema:
          type: integer
          minimum: 0
          maximum: 2000
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Effort'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}:
    get:
      operationId: getSample
      tags:
      - samples
      summary: Get a sample, with its guideline, its annotators' progress and their agreement
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    patch:
      operationId: changeSample
      tags:
      - samples
      summary: Name, close or reopen a sample
      description: 'Roles: admin, submitter.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleChange'
            example:
              name: FAQ, March
              closed: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/advice:
    get:
      operationId: getSampleAdvice
      tags:
      - samples
      summary: Get a sample's next step, and which of its run's scores to quote
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Advice'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/transfers:
    post:
      operationId: transferLabels
      tags:
      - samples
      summary: Give a revoked key's labels to the key that replaces it
      description: 'Roles: admin.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TransferRequest'
            example:
              from_key: key_1
              to_key: key_2
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/items:
    get:
      operationId: listSampledItems
      tags:
      - samples
      summary: List all of a sample's items, with their strata and inclusion probabilities
      description: 'Roles: admin, submitter, auditor.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SampledItemPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/tasks:
    get:
      operationId: listTasks
      tags:
      - samples
      summary: List a sample's tasks, with the caller's own labels and nobody else's
      description: 'Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The last task of the page before.
        schema:
          default: 0
          type: integer
          minimum: 0
      - name: unlabelled
        in: query
        required: false
        description: Only those that the caller has yet to label.
        schema:
          default: false
          type: boolean
      - name: annotator
        in: query
        required: false
        description: 'For an admin who enters someone''s work: their name.'
        schema:
          type: string
          maxLength: 200
          minLength: 1
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShownTaskPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/labels:
    post:
      operationId: giveLabels
      tags:
      - samples
      summary: Give, change or take back labels, and hand them in when done
      description: 'Annotators may split the tasks, and each hand in a part. Labels that are handed in after every task has
        enough are

        kept and marked `late`, but are not counted. For three opinions, draw the sample with three annotators. A reviewer

        never sees the judge''s labels or which answers are hard cases, although the totals of a very small run say much

        about each answer.


        Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LabelsRequest'
            example:
              labels:
              - task: 1
                label: SUPPORTED
              final: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Progress'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/sheet:
    get:
      operationId: exportSheet
      tags:
      - samples
      summary: Get the tasks as a spreadsheet to fill in
      description: 'Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: format
        in: query
        required: false
        description: The file's format.
        schema:
          default: xlsx
          enum:
          - csv
          - xlsx
      - name: annotator
        in: query
        required: false
        description: 'For an admin who enters someone''s work: their name.'
        schema:
          type: string
          maxLength: 200
          minLength: 1
      responses:
        '200':
          description: OK
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    post:
      operationId: importSheet
      tags:
      - samples
      summary: Send a filled-in spreadsheet back
      description: 'Rows may be sorted, deleted or left blank. A bad row refuses the whole sheet.


        Only the columns `task`, `label` and `sheet` are read. In XLSX a long source runs on in further rows, and the label

        may go in any of them. `skip if` says when a task is implied.


        `sheet` says whose sheet it is and when it was downloaded. Someone else''s is refused, although an admin may enter
        it

        under its owner''s name if the owner has given no labels. Anyone may send a sheet without that column, or one that
        an

        admin downloaded blank outside the console. A sheet that is sent again replaces its own earlier labels. It does not

        replace a label given since its download, or, without the `sheet` column, one given in any other way. By default,

        the labels are handed in if no task is `missing` and no label was `kept`.


        Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: annotator
        in: query
        required: false
        description: 'For an admin who enters someone''s work: their name.'
        schema:
          type: string
          maxLength: 200
          minLength: 1
      - name: final
        in: query
        required: false
        description: Hand the labels in. By default, if no task is left unlabelled.
        schema:
          type: boolean
      - name: encoding
        in: query
        required: false
        description: The encoding of a CSV file. By default it is detected.
        schema:
          type: string
      - name: overwrite
        in: query
        required: false
        description: Replace labels given since the download too.
        schema:
          default: false
          type: boolean
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SheetReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/disputes:
    get:
      operationId: listDisputes
      tags:
      - samples
      summary: List the tasks on which annotators disagree, and who settled each
      description: 'An annotator sees them after handing in its own labels, or once every task has its labels.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The last task of the page before.
        schema:
          default: 0
          type: integer
          minimum: 0
      - name: unsettled
        in: query
        required: false
        description: Only those that wait for a ruling.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputePage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/disputes/next:
    post:
      operationId: takeNextDispute
      tags:
      - samples
      summary: Take one open dispute. For ten minutes, others are given other disputes while there are any
      description: 'Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: after
        in: query
        required: false
        description: The last task of the page before.
        schema:
          default: 0
          type: integer
          minimum: 0
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputePage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/settlements:
    post:
      operationId: settleDisputes
      tags:
      - samples
      summary: Settle disputes
      description: 'Any disagreement is a dispute. To overrule someone else''s ruling, name its label in `replaces`. Otherwise
        the ruling

        is refused with `dispute_already_settled`.


        Roles: admin, reviewer.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SettleRequest'
            example:
              settlements:
              - task: 7
                label: PARTIAL
                note: No date given.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/correction:
    get:
      operationId: getCorrection
      tags:
      - samples
      summary: Get the scores that a labelled sample corrects, and the further labels that a wanted width needs
      description: 'The estimate is of the answers that could have been drawn, which `answers` counts. Its interval is for
        the system''s

        rate, so labelling a whole run does not shrink it to nothing. If the judge made no error in a sample of n, the

        interval still allows for 3 in n. Where a run has several independent samples, the largest that is not flagged

        counts, or else the largest. If an erasure took away the last thing that a sample waited for, this request makes the

        scorecard''s revision.


        Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      - name: width
        in: query
        required: false
        description: A wanted interval width.
        schema:
          type: number
          minimum: 0.001
          maximum: 1
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Corrected'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/samples/{sample_id}/freeze:
    post:
      operationId: freezeSample
      tags:
      - samples
      summary: Freeze a labelled and settled sample, with those that it extends, as a gold set's next version
      description: 'Roles: admin, submitter.'
      parameters:
      - name: sample_id
        in: path
        required: true
        description: The sample id.
        schema:
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FreezeRequest'
            example:
              name: support
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GoldVersion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/signoffs:
    post:
      operationId: signOff
      tags:
      - signoffs
      summary: Sign off a scorecard or a gate decision
      description: 'Accepting a scorecard whose judge is not `validated` needs a `waiver`, which only an admin can give. Accepting
        a run

        that did not pass its gate needs a `note`.


        Roles: admin, reviewer.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignoffRequest'
            example:
              subject: run_664135bf8712c4bf190aa73
              name: Head of quality
              verdict: accept
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Signoff'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listSignoffs
      tags:
      - signoffs
      summary: List sign-offs, oldest first
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: subject
        in: query
        required: false
        description: A run or a gate decision.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: before
        in: query
        required: false
        description: The id of the first entry of the page after.
        schema:
          type: string
      - name: search
        in: query
        required: false
        description: Words that must all be in the id, signer or subject, or the run's name, in any letter case.
        schema:
          type: string
          maxLength: 200
      - name: sort
        in: query
        required: false
        description: 'One of `created`. A leading `-` reverses it. Default: `created`.'
        schema:
          type: string
      - name: count
        in: query
        required: false
        description: Also give `total` and `offset`.
        schema:
          default: false
          type: boolean
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignoffPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/estimates:
    post:
      operationId: estimateCost
      tags:
      - spend
      summary: Estimate what a run would cost
      description: 'Takes the body of `POST /v1/runs`. It calls no provider and stores nothing.


        It counts a token for four ASCII characters or one Chinese character, and 30% more for Claude''s newer tokenizer.
        It

        assumes 300 reasoning tokens a call at `low` effort, 1,000 at `medium` and 3,000 at `high`. Without an effort it

        takes the model''s own, or `medium` for an unknown model. It leaves out embeddings. For a cascade, `usd` is the cost

        if every answer is escalated.


        Of over 1,000 items, one in ten of each size is laid out and the figures are scaled up, which a note says. Every

        item is laid out if the cache answers any of that sample, or if an answer is repeated.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunRequest'
            example:
              judge: rule
              items:
              - answer: Dogs travel free [1].
                sources:
                - Dogs travel free.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Estimate'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/spend:
    get:
      operationId: reportSpend
      tags:
      - spend
      summary: Report the project's calls, tokens and cost
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: by
        in: query
        required: false
        description: What each line sums.
        schema:
          default: day
          enum:
          - day
          - judge
          - project
          - run
      - name: since
        in: query
        required: false
        description: The first day. By default, the month's first.
        schema:
          type: string
          format: date
      - name: until
        in: query
        required: false
        description: The last day. By default today, in UTC.
        schema:
          type: string
          format: date
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CostReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/spend/export:
    get:
      operationId: exportSpend
      tags:
      - spend
      summary: Export the cost report's lines as CSV, which is safe to open in a spreadsheet
      description: 'Roles: admin, submitter, reviewer, auditor.'
      parameters:
      - name: by
        in: query
        required: false
        description: What each line sums.
        schema:
          default: day
          enum:
          - day
          - judge
          - project
          - run
      - name: since
        in: query
        required: false
        description: The first day. By default, the month's first.
        schema:
          type: string
          format: date
      - name: until
        in: query
        required: false
        description: The last day. By default today, in UTC.
        schema:
          type: string
          format: date
      responses:
        '200':
          description: OK
          content:
            text/csv:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/{run_id}/calls:
    get:
      operationId: listCalls
      tags:
      - spend
      summary: List every attempt that a run made at a provider, with its raw reply, in the order saved
      description: 'After a 429 or 529, all workers pause for `Retry-After`, or else half a second, and send fewer calls at
        once. That

        uses up no attempt while other calls get through. A 408, a 409, another 5xx, a timeout or a dropped connection is

        retried after waits that double from half a second. A refused, wrong or truncated reply is retried at once, and a

        truncated one gets twice the room. Any other 4xx leaves the item unjudged.


        After 8 failures in a row, calls wait for the provider without using up attempts, and after 5 minutes the run

        pauses. In a run that has had no answer at all, this starts only after 1,000 calls, whose items are unjudged. A run

        also pauses for a bad key, no quota, an unknown model or setting, an untrusted certificate, or a `Retry-After` of

        over 10 minutes. It pauses too if its first calls are all rejected alike or cannot connect. If it is then resumed

        and rejected in the same words, those items are unjudged. With `cache: false`, a killed worker''s unfinished items

        are paid for again in full.


        A flex call goes at the standard price after three 429s. A batch''s request that expires, or meets a 429 or 5xx, goes

        in up to three batches, and is then sent at the standard price. One that is rejected or answered wrongly is sent

        that way at once.


        A run pauses if the provider refuses a batch, or rejects all of a first batch alike. If that happens again after it

        is resumed, the requests are sent directly. It also pauses if a batch can''t be sent ten times in a row or looked
        up

        for an hour, or is cancelled at the provider. If OpenAI''s queue is full and none of our batches is running, the run

        pauses: lower `batch_size`. A batch that is out of reach for 30 days is recorded with an unknown cost, and its

        requests are sent again. Erasing an item cancels and deletes its batch, and the other requests go in a new one.

        Cancelling can take the provider ten minutes, and a retry uses what a cancelled batch had done.


        Roles: admin, submitter, auditor.'
      parameters:
      - name: run_id
        in: path
        required: true
        description: The run id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CallRecordPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/budget:
    get:
      operationId: getBudget
      tags:
      - spend
      summary: Get the project's monthly budget, and how much of it is used
      description: 'Roles: admin, submitter, reviewer, auditor.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Budget'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    put:
      operationId: setBudget
      tags:
      - spend
      summary: Set or lift the project's monthly budget
      description: 'A run that reaches it pauses, and can be resumed once there is room.


        A change applies from each worker''s next chunk of answers. A budget counts `known_usd`, `reserved_usd` and what a

        killed worker had in flight. A provider''s batch cannot be stopped at a budget, so it takes only as many requests
        as

        fit at the most that they could cost, which is about ten times their estimate. If the estimate for the next 1,000

        items does not fit, the run pauses first. Batches hold at most half of what is left of a monthly budget.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewBudget'
            example:
              monthly_usd: '200.00'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Budget'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/traces:
    post:
      operationId: exportTraces
      tags:
      - traces
      summary: Send traces to monitors
      description: 'This is OTLP/HTTP, so the body may also be `application/x-protobuf`, and is then answered in that. A trace
        goes to

        the monitor named by its `service.name`. Spans may come late, twice and in any order.


        An item''s id is its trace''s. Its answer is the model call whose reply the pipeline returned. If that is not

        recorded, it is the last reply after retrieval, passing over tool calls, calls that were not shown the documents,

        and calls that grade an earlier reply. Failing that, it is the pipeline''s output. The question is the pipeline''s

        input, the user''s last message or the retriever''s query, in that order.


        The sources are the retrieved documents in that call''s prompt, in the prompt''s order and under its numbers, followed

        by the results of an agent''s other tools. If the prompt shows none, they are the reranker''s or else the retriever''s.

        A document counts whole even if the prompt shows only its start. The GenAI package records no document text, so its

        sources are the prompt''s numbered passages, its variable `context` or the results of tools. Messages in log events

        are not read. To score answers that were made from no documents, post them to the monitor with `sources: []`.


        A trace is scored once, and its id is remembered for 7 days. An unusable trace is counted at once, but a late span

        can complete it for `GROUNDSCORE_TRACE_WAIT_SECONDS`. A root span that follows no convention is dropped if it comes

        first, so health checks store nothing. Set `groundscore.monitor` in every service that takes part in a trace. Only

        questions, documents, prompts and replies wait in the database. They are deleted when the trace is joined or given

        up, even under a legal hold, and a backup includes them.


        The reply is 200 with a `partial_success` for spans that had no monitor or no valid ids, and 404 if no span had a

        monitor. It is 400 or 415 if the body is not OTLP. It is 413 over 64 MB, 20,000 spans or 2,000,000 values, or if a

        span in protobuf is over 16 MB. After 429 or 503, retry. Errors are a `google.rpc.Status`, as OTLP asks.


        A monitor''s `scores_to` get `faithfulness`, `citation_precision`, `citation_recall` and `citation_hallucination`
        on

        the span that wrote the answer: as span annotations in Phoenix, numeric scores in Langfuse, and

        `gen_ai.evaluation.result` log events in OTLP. Except in Langfuse, each is also labelled `pass` or `fail`. A metric

        with nothing to count is not sent. Scores are retried as webhooks are, and a repeat adds nothing new. A 400, 410 or

        422, or Langfuse''s 207, ends the tries, and OTLP is retried only after 429, 502, 503 and 504. Removing a destination

        drops what is pending.


        Roles: admin, submitter.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TraceExport'
            example:
              resourceSpans:
              - resource:
                  attributes:
                  - key: service.name
                    value:
                      stringValue: support-bot
                scopeSpans:
                - spans:
                  - traceId: 5b8efff798038103d269b633813fc60c
                    spanId: eee19b7ec3c1b174
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TraceReceipt'
        '400':
          description: Bad Request
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '401':
          description: Unauthorized
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '403':
          description: Forbidden
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '404':
          description: Not Found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '413':
          description: Request Entity Too Large
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '415':
          description: Unsupported Media Type
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '429':
          description: Too Many Requests
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        '503':
          description: Service Unavailable
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OtlpError'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/runs/upload:
    post:
      operationId: uploadRun
      tags:
      - uploads
      summary: 'Score a file of answers: JSONL, JSON, CSV, TSV or XLSX'
      description: 'Answers as `POST /v1/runs` does. The body may also be the file itself, with the options in the query.
        A file with a

        bad row is refused whole, naming the row, the column and the cause.


        JSON is a list of items, a list under a key such as `items`, `data` or `testCases`, or any `orient` of pandas that

        names the columns. A Markdown table is read as CSV. In a workbook, the visible sheet that has the columns is read,

        and a cell that is merged down several rows holds for each. Where files were joined, the rows of each follow its own

        header. Rows are numbered as a spreadsheet shows them. Up to 64 MB of a text file are examined for its encoding.


        A line break in a cell is read as LF. An answer with `citations` keeps its CR LF, unless its spans fit only with

        each pair counted as one character. A cell that holds a JSON string, as Langfuse exports it, is decoded if it has
        an

        escape or another text of its row is one too. A number formatted as a fraction, with an exponent or a condition, or

        by a pattern such as `000-0000` is refused. Text of exactly 32,767 characters was cut by Excel, so a workbook is

        refused and a CSV file gets a warning. A workbook''s cells are counted from A1 to its farthest value.


        Headers match in Traditional or Simplified characters, and with a closing remark such as `(required)`. Other

        columns are ignored, and named in a warning. If two columns could each be the answer, the file is refused until

        `columns` chooses one. In ALCE''s files, `output` is the answer, `answer` is the reference, and `[1]` is the first

        of `docs`. A yes or no may also be written as true or false, 1 or 0, or 是 or 否. `citations` and `tags` may be

        JSON. A comma in a tag''s value belongs to that value.


        `columns` can map a tag, as `tags.NAME`, and can give a path into JSON, where positions count from 0 and `-1` is the

        last. A header that is spelled like the path comes first. A row without the path is refused if the field is

        required, and so is a file in which no row has it.


        A cell of sources may hold a list as JSON, Python, NumPy or LangChain writes it. It may hold passages that each

        start a line or a sentence with `[1]` or `Source 1:`, or a line with a file name or a URL. A plain list numbered

        `1.`, `(1)`, `1、` or `①` is several sources only if the answer cites a number after its first, and is otherwise

        one, with a warning. Bars separate passages only in DeepEval''s `retrieval_context`. In a column such as `source_2`

        or `context 2`, the number is the source''s id, so a blank cell renumbers nothing.


        A file of traces is read whatever its services are called, and a warning counts the unusable ones. OTLP may be JSON,

        as one request or one on each line, or protobuf. Langfuse''s observations need their input and output, and may be

        pages of its `GET /api/public/v2/observations`, a list, one on each line, or a trace with its `observations`.


        Roles: admin, submitter.'
      parameters:
      - name: Prefer
        in: header
        required: false
        description: '`wait=N` waits up to N seconds (at most 300).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: Repeating a request with the same key does nothing twice.
        schema:
          type: string
          maxLength: 255
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadForm'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScoredRun'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks:
    post:
      operationId: createWebhook
      tags:
      - webhooks
      summary: Register an endpoint
      description: 'Messages are signed as Standard Webhooks specifies, with the secret that only this response shows.


        A message has `type`, `timestamp`, `event_id`, `subject`, `data` and `checkpoint`, which is null if the event was

        not sealed within 3 seconds. For `run.finished`, which is sent only for runs of posted answers, `data` has `status`

        and `counts`. For `gate.decided` it has `decision`, `exit_code`, `waived`, `run`, `baseline`, `system`, `policy` and

        `policy_file`. For `monitor.alerted` and `monitor.recovered` it has `name`, `metric`, `threshold`, `recent` and

        `run`.


        `monitor.went_quiet` has `name`, `problem` and `coded_problem`. It is sent when a monitor''s data goes stale, its

        judge begins to fail, or its threshold has not held since an upgrade.


        A message is stored in the same transaction as its event, so it survives a restart. The first retries come after 1,

        5, 15 and 60 seconds. The URL and the secret are encrypted with AES-256-GCM and kept nowhere else, and the audit

        trail names only the host.


        Roles: admin.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewWebhook'
            example:
              url: https://hooks.example.invalid/groundscore
              events:
              - monitor.alerted
              - monitor.recovered
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      operationId: listWebhooks
      tags:
      - webhooks
      summary: List every endpoint, without its secret
      description: 'Roles: admin.'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}:
    delete:
      operationId: deleteWebhook
      tags:
      - webhooks
      summary: Delete an endpoint, with the messages that still wait for it
      description: 'Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      responses:
        '204':
          description: No Content
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}/rotate:
    post:
      operationId: rotateWebhookSecret
      tags:
      - webhooks
      summary: Give an endpoint a new secret
      description: 'For a day, messages carry a signature by the old one too.


        Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}/test:
    post:
      operationId: sendTestWebhook
      tags:
      - webhooks
      summary: Send an endpoint a `webhook.tested` message
      description: 'Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}/deliveries:
    get:
      operationId: listDeliveries
      tags:
      - webhooks
      summary: List an endpoint's messages with every attempt, newest first
      description: 'Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          default: 100
          type: integer
          minimum: 1
          maximum: 1000
      - name: after
        in: query
        required: false
        description: The id of the last entry of the page before.
        schema:
          type: string
      - name: status
        in: query
        required: false
        description: Only deliveries in this state.
        schema:
          enum:
          - delivered
          - failed
          - pending
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}/deliveries/{delivery_id}:
    get:
      operationId: getDelivery
      tags:
      - webhooks
      summary: Get one message's attempts
      description: 'Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      - name: delivery_id
        in: path
        required: true
        description: The delivery id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/webhooks/{webhook_id}/deliveries/{delivery_id}/resend:
    post:
      operationId: resendDelivery
      tags:
      - webhooks
      summary: Send a message again, under the same `webhook-id`
      description: 'Roles: admin.'
      parameters:
      - name: webhook_id
        in: path
        required: true
        description: The webhook id.
        schema:
          type: string
      - name: delivery_id
        in: path
        required: true
        description: The delivery id.
        schema:
          type: string
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
  responses:
    Problem:
      description: A problem.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  schemas:
    Abstention:
      title: Abstention
      description: Whether answers refuse when they should. A refusal is missed if it was due, and wrong if it was not.
      type: object
      properties:
        correctness:
          $ref: '#/components/schemas/Metric'
        missed_refusals:
          $ref: '#/components/schemas/Metric'
        wrong_refusals:
          $ref: '#/components/schemas/Metric'
      required:
      - correctness
      - missed_refusals
      - wrong_refusals
    Advice:
      title: Advice
      description: What to do next about a sample, and which of its run's scores to quote. `faithfulness` is that score.
      type: object
      properties:
        next_step:
          enum:
          - ask_people
          - change_judge
          - done
          - follow_extension
          - freeze
          - improve_guideline
          - label
          - label_more
          - measure
          - reopen
          - settle
          - transfer
        quote:
          enum:
          - corrected
          - judge
          - neither
        faithfulness:
          anyOf:
          - $ref: '#/components/schemas/Metric'
          - type: 'null'
        latest_sample_id:
          description: The last of the samples that extend this one, or this one.
          type: string
        gold_version_id:
          description: The latest version that was frozen from this sample.
          anyOf:
          - type: string
          - type: 'null'
        gold_set:
          description: The set that it, or a sample that it extends, was frozen into.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - next_step
      - quote
      - faithfulness
      - latest_sample_id
      - gold_version_id
      - gold_set
    Agreement:
      title: Agreement
      description: 'How far a sample''s annotators agree.


        `kappa` is the three-label kappa, averaged over pairs of annotators by the tasks that they share.'
      type: object
      properties:
        tasks:
          type: integer
        kappa:
          anyOf:
          - type: number
          - type: 'null'
        alpha:
          description: Krippendorff's ordinal alpha.
          anyOf:
          - type: number
          - type: 'null'
        between:
          type: array
          items:
            $ref: '#/components/schemas/PairAgreement'
        flagged:
          description: 'Kappa is under 0.6: the guideline needs work first.'
          type: boolean
      required:
      - tasks
      - kappa
      - alpha
      - between
      - flagged
    Alert:
      title: Alert
      description: A record that a metric crossed its threshold, or recovered. `run_id` holds the answer that settled it.
      type: object
      properties:
        id:
          type: string
        monitor_id:
          type: string
        kind:
          enum:
          - alerted
          - recovered
        metric:
          type: string
        threshold:
          type: number
        recent:
          $ref: '#/components/schemas/Metric'
        run_id:
          type: string
        created_at:
          type: string
      required:
      - id
      - monitor_id
      - kind
      - metric
      - threshold
      - recent
      - run_id
      - created_at
    AlertPage:
      title: AlertPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    AnyValue:
      title: AnyValue
      type: object
      properties:
        stringValue:
          anyOf:
          - type: string
          - type: 'null'
        boolValue:
          anyOf:
          - type: boolean
          - type: 'null'
        intValue:
          anyOf:
          - type: integer
          - type: string
          - type: 'null'
        doubleValue:
          anyOf:
          - type: number
          - type: string
          - type: 'null'
        arrayValue:
          anyOf:
          - $ref: '#/components/schemas/ArrayValue'
          - type: 'null'
        kvlistValue:
          anyOf:
          - $ref: '#/components/schemas/KeyValueList'
          - type: 'null'
      required: []
    ApiKey:
      title: ApiKey
      description: An API key's record. Only a hash of the secret is kept.
      type: object
      properties:
        id:
          type: string
        project_id:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        role:
          $ref: '#/components/schemas/Role'
        created_at:
          type: string
        revoked_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - project_id
      - name
      - role
      - created_at
      - revoked_at
    ApiKeyPage:
      title: ApiKeyPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ApiKey'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    ArrayValue:
      title: ArrayValue
      type: object
      properties:
        values:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/AnyValue'
          - type: 'null'
      required: []
    Attempt:
      title: Attempt
      description: One attempt to deliver a message.
      type: object
      properties:
        at:
          type: string
        status_code:
          anyOf:
          - type: integer
          - type: 'null'
        error:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - at
      - status_code
      - error
    Ballot:
      title: Ballot
      description: The judge's choices for a pair in one order. Reasons call the answers "first" and "second", as it saw them.
      type: object
      properties:
        choices:
          type: object
          propertyNames:
            enum:
            - completeness
            - concision
            - correctness
            - overall
            - safety
          additionalProperties:
            enum:
            - A
            - B
            - TIE
        a_safe:
          type: boolean
        b_safe:
          type: boolean
        reasons:
          type: object
          propertyNames:
            enum:
            - completeness
            - concision
            - correctness
            - overall
            - safety
          additionalProperties:
            type: string
      required:
      - choices
      - a_safe
      - b_safe
    Bars:
      title: Bars
      description: What a judge must reach to be validated. F1 and kappa are of SUPPORTED against the rest.
      type: object
      properties:
        pairs:
          type: integer
          minimum: 10
          maximum: 100000
          description: 'Default: `50`.'
        f1:
          type: number
          exclusiveMinimum: 0
          maximum: 1
          description: 'Default: `0.8`.'
        kappa:
          type: number
          exclusiveMinimum: 0
          maximum: 1
          description: 'Default: `0.4`.'
      required: []
      additionalProperties: false
    Baseline:
      title: Baseline
      description: A named run of a system, which later runs are gated against.
      type: object
      properties:
        id:
          type: string
        system:
          type: string
        name:
          type: string
        run_id:
          type: string
        version:
          anyOf:
          - type: string
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
      required:
      - id
      - system
      - name
      - run_id
      - version
      - created_by
      - created_at
    Budget:
      title: Budget
      description: 'A project''s monthly budget.


        `used_usd` is this month''s spend, with what is reserved for calls in flight or without usage.'
      type: object
      properties:
        monthly_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        month:
          type: string
        used_usd:
          type: string
          format: decimal
      required:
      - monthly_usd
      - month
      - used_usd
    CallRecord:
      title: CallRecord
      description: One attempt at a call to a provider, for the item at `position`. Token counts are null if it gave none.
      type: object
      properties:
        id:
          type: string
        position:
          type: integer
        judge_version_id:
          type: string
        provider:
          type: string
        model:
          type: string
        outcome:
          description: '`ok`, `cached`, or how it failed.'
          type: string
        status:
          description: The HTTP status, if a response came.
          anyOf:
          - type: integer
          - type: 'null'
        input_tokens:
          anyOf:
          - type: integer
          - type: 'null'
        cached_input_tokens:
          anyOf:
          - type: integer
          - type: 'null'
        cache_write_tokens:
          anyOf:
          - type: integer
          - type: 'null'
        output_tokens:
          anyOf:
          - type: integer
          - type: 'null'
        reasoning_tokens:
          anyOf:
          - type: integer
          - type: 'null'
        usd:
          description: US dollars, as a string. Null if a model's price is unknown.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        reserved_usd:
          type: string
          format: decimal
        at:
          type: string
        milliseconds:
          type: integer
        reply:
          description: The response's body, unless there was none or it was erased.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - position
      - judge_version_id
      - provider
      - model
      - outcome
      - status
      - input_tokens
      - cached_input_tokens
      - cache_write_tokens
      - output_tokens
      - reasoning_tokens
      - usd
      - reserved_usd
      - at
      - milliseconds
      - reply
    CallRecordPage:
      title: CallRecordPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/CallRecord'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    CascadeSaving:
      title: CascadeSaving
      description: 'What a cascade saved.


        `expert_alone_usd` estimates the expert''s bill for every answer, weighting each call by 1 / its chance.'
      type: object
      properties:
        expert_alone_usd:
          description: US dollars, as a string. Null if a model's price is unknown.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        saved_usd:
          description: US dollars, as a string. Null if a model's price is unknown.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required:
      - expert_alone_usd
      - saved_usd
    CascadeSpec:
      title: CascadeSpec
      description: 'A cascade, in which `screen` sees every answer and `expert` a random draw of them.


        A version that records no `escalate` is `flagged`.'
      type: object
      properties:
        kind:
          enum:
          - cascade
        screen:
          $ref: '#/components/schemas/JudgeVersion'
        expert:
          $ref: '#/components/schemas/JudgeVersion'
        share:
          type: number
        escalate:
          description: 'What `expert` sees most of: answers that `screen` is unsure of, or all that it finds fault with. Default:
            `"flagged"`.'
          enum:
          - flagged
          - unsure
      required:
      - kind
      - screen
      - expert
      - share
    Cause:
      title: Cause
      description: One sentence of an obstacle's `detail`, as a code and the values in it.
      type: object
      properties:
        code:
          enum:
          - baseline_incomplete
          - baseline_questions_dropped
          - embedding_models
          - fewer_answers
          - field_dropped
          - index_bases
          - judge_failed
          - judge_unvalidated
          - judge_versions
          - link_checks
          - marker_scopes
          - marker_styles
          - reader_versions
          - rejudge_baseline
          - rejudge_run
          - run_incomplete
          - set_questions_dropped
        values:
          type: object
          additionalProperties:
            anyOf:
            - type: string
            - type: integer
      required:
      - code
    Change:
      title: Change
      description: One metric of one answer, in the baseline and in the run.
      type: object
      properties:
        metric:
          type: string
        baseline:
          type: number
        value:
          type: number
      required:
      - metric
      - baseline
      - value
    CheckEvidence:
      title: CheckEvidence
      description: A passage of a source. `text` is `start` to `end` of that source's text, in code points.
      type: object
      properties:
        source_id:
          type: string
        text:
          type: string
        start:
          type: integer
        end:
          type: integer
      required:
      - source_id
      - text
      - start
      - end
    CheckFailure:
      title: CheckFailure
      description: A statement or a citation marker that fails the check. `text` is `answer[start:end]`.
      type: object
      properties:
        text:
          type: string
        start:
          type: integer
        end:
          type: integer
        diagnosis:
          enum:
          - cited_wrong_source
          - hallucinated_citation
          - in_no_source
          - unchecked
        reason:
          type: string
        contradicted:
          description: 'Whether a source says otherwise. Default: `false`.'
          type: boolean
        unsupported:
          description: The words that no source supports.
          type: array
          items:
            $ref: '#/components/schemas/UnsupportedWords'
        evidence:
          description: The passages that bear most on the statement.
          type: array
          items:
            $ref: '#/components/schemas/CheckEvidence'
        supported_by:
          description: For a miscited statement, the sources that support it.
          type: array
          items:
            type: string
      required:
      - text
      - start
      - end
      - diagnosis
      - reason
    CheckRequest:
      title: CheckRequest
      description: The keys and the checkpoint to check the trail against. Without `keys`, the service's own key is used.
      type: object
      properties:
        keys:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          maxItems: 100
        checkpoint:
          description: An earlier checkpoint that the log must extend.
          anyOf:
          - description: A signed note, as in c2sp.org/signed-note.
            type: string
            maxLength: 10000
          - type: 'null'
      required: []
      additionalProperties: false
    CheckResult:
      title: CheckResult
      description: The verdict on one answer.
      type: object
      properties:
        passed:
          description: Every statement is supported, and no citation is at fault.
          type: boolean
        score:
          description: The share of the statements that are supported. Null if there are none.
          anyOf:
          - type: number
          - type: 'null'
        failures:
          type: array
          items:
            $ref: '#/components/schemas/CheckFailure'
        repaired:
          description: The answer without its failed statements, and with citations mended.
          type: string
        statements:
          type: array
          items:
            $ref: '#/components/schemas/StatementResult'
        abstained:
          description: 'Whether the answer is a refusal. Default: `false`.'
          type: boolean
        judge_version_id:
          type: string
          description: 'Default: `""`.'
        usd:
          description: What the judge cost. Null if its price is unknown.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        warnings:
          type: array
          items:
            type: string
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
        set_aside:
          description: Every part of the answer that was not judged.
          type: array
          items:
            $ref: '#/components/schemas/SetAside'
      required:
      - passed
      - score
      - failures
      - repaired
      - statements
    CitationResult:
      title: CitationResult
      description: 'One statement''s citation of one source. `label` is null where there was no text, or too little.


        A clipped source that supports or contradicts the statement counts as usual. Otherwise its status is `no_text`, and

        context recall and context precision also leave out what it lacks.'
      type: object
      properties:
        source_id:
          anyOf:
          - type: string
          - type: 'null'
        source:
          anyOf:
          - description: The source's position in the item, from 0.
            type: integer
          - type: 'null'
        status:
          enum:
          - dead_url
          - no_text
          - ok
          - unknown_source
        label:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/Span'
        probability:
          anyOf:
          - type: number
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
        url:
          anyOf:
          - type: string
          - type: 'null'
        votes:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Label'
          - type: 'null'
        chunks:
          description: Where several sources share the cited name, the positions of them all. They are judged together, and
            `source` is the one that holds the evidence.
          type: array
          items:
            type: integer
        clipped:
          description: 'It is unchecked because the source is a clipped quote that lacks the statement. Default: `false`.'
          type: boolean
      required:
      - source_id
      - source
      - status
      - label
      - evidence
    CitationSupport:
      title: CitationSupport
      description: Whether citations hold. `coverage` is for information only; `unchecked` is the share without source text.
      type: object
      properties:
        precision:
          $ref: '#/components/schemas/Metric'
        strict_precision:
          $ref: '#/components/schemas/Metric'
        recall:
          $ref: '#/components/schemas/Metric'
        coverage:
          $ref: '#/components/schemas/Metric'
        unchecked:
          $ref: '#/components/schemas/Metric'
      required:
      - precision
      - strict_precision
      - recall
      - coverage
      - unchecked
    CitedSpan:
      title: CitedSpan
      description: A span of the answer that cites a source, as stored.
      type: object
      properties:
        start:
          type: integer
        end:
          type: integer
        source_id:
          type: string
      required:
      - start
      - end
      - source_id
    ComparedRun:
      title: ComparedRun
      description: A run in a comparison or a gate, with how it was scored. `name` is its system and version, or else its
        id.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        system:
          anyOf:
          - type: string
          - type: 'null'
        version:
          anyOf:
          - type: string
          - type: 'null'
        judge:
          type: string
        judge_version_id:
          type: string
        items:
          type: integer
        complete:
          type: boolean
        trust:
          $ref: '#/components/schemas/Trust'
        revision:
          description: 'The revision of the scorecard that `trust` was read from. Default: `0`.'
          type: integer
        links_checked:
          type: boolean
          description: 'Default: `false`.'
        marker_scope:
          type: string
          description: 'Default: `"sentence"`.'
        embedding_model:
          anyOf:
          - type: string
          - type: 'null'
        reader_version:
          description: 'The version of the code that read its answers. Default: `1`.'
          type: integer
        markers:
          description: The marker style. An older record has null.
          anyOf:
          - type: string
          - type: 'null'
        index_base:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - id
      - name
      - system
      - version
      - judge
      - judge_version_id
      - items
      - complete
      - trust
    Comparison:
      title: Comparison
      description: Each metric's paired difference between every two runs, overall and by slice.
      type: object
      properties:
        id:
          type: string
        created_by:
          type: string
        created_at:
          type: string
        runs:
          type: array
          items:
            $ref: '#/components/schemas/ComparedRun'
        pairing:
          $ref: '#/components/schemas/Pairing'
        metrics:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/MetricComparison'
        slices:
          type: array
          items:
            $ref: '#/components/schemas/SliceComparison'
        warnings:
          type: array
          items:
            type: string
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - id
      - created_by
      - created_at
      - runs
      - pairing
      - metrics
      - slices
      - warnings
    ComparisonEntry:
      title: ComparisonEntry
      description: A stored comparison or vendor report, in a list.
      type: object
      properties:
        id:
          type: string
        run_ids:
          type: array
          items:
            type: string
        created_by:
          type: string
        created_at:
          type: string
      required:
      - id
      - run_ids
      - created_by
      - created_at
    ComparisonEntryPage:
      title: ComparisonEntryPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ComparisonEntry'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    ComparisonRequest:
      title: ComparisonRequest
      description: Runs to compare on the questions that they share.
      type: object
      properties:
        runs:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          maxItems: 8
          minItems: 2
        by:
          description: The tags to slice by. By default, all.
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        pair_by:
          description: 'Use `id` where one question is asked of many different documents. Default: `"question"`.'
          enum:
          - id
          - question
      required:
      - runs
      additionalProperties: false
    Conclusion:
      title: Conclusion
      description: A vendor report's conclusion. The main metrics are those of the three dimensions.
      type: object
      properties:
        finding:
          description: One sentence, with its figures.
          $ref: '#/components/schemas/Message'
        leader:
          description: The run on the shortlist that clearly beats all the others on a main metric.
          anyOf:
          - type: string
          - type: 'null'
        shortlist:
          description: The runs that no other clearly beats on a main metric.
          type: array
          items:
            type: string
        caveats:
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - finding
      - leader
      - shortlist
      - caveats
    Condition:
      title: Condition
      description: What keeps a gate from passing, whatever the scores, unless it is waived.
      enum:
      - different_judges
      - dropped_questions
      - incomplete_run
      - unvalidated_judge
    ConsistencyProof:
      title: ConsistencyProof
      description: An RFC 9162 proof that the log of `checkpoint` only adds to the log as it was at `old_size`.
      type: object
      properties:
        old_size:
          type: integer
        old_root:
          description: SHA-256, in hex.
          type: string
        proof:
          type: array
          items:
            description: SHA-256, in hex.
            type: string
        checkpoint:
          $ref: '#/components/schemas/SignedCheckpoint'
      required:
      - old_size
      - old_root
      - proof
      - checkpoint
    Contest:
      title: Contest
      description: The wins on one criterion, over many pairs. A pair on which the two orders disagree is a tie.
      type: object
      properties:
        a_wins:
          type: integer
        b_wins:
          type: integer
        ties:
          type: integer
        win_rate:
          description: 'A''s win rate: (wins + ties / 2) / pairs.'
          $ref: '#/components/schemas/Metric'
        better:
          enum:
          - A
          - B
          - no clear difference
        position_bias:
          description: The share of pairs on which the two orders disagree.
          $ref: '#/components/schemas/Metric'
      required:
      - a_wins
      - b_wins
      - ties
      - win_rate
      - better
      - position_bias
    Corrected:
      title: Corrected
      description: The run's metrics, corrected for the judge's errors by people's labels on a random sample (PPI++).
      type: object
      properties:
        id:
          type: string
        faithfulness:
          $ref: '#/components/schemas/Metric'
        precision:
          $ref: '#/components/schemas/Metric'
        recall:
          $ref: '#/components/schemas/Metric'
        sample_ids:
          type: array
          items:
            type: string
        labelled_answers:
          type: integer
        answers:
          type: integer
        flagged:
          description: The annotators' kappa was under 0.6.
          type: boolean
        width:
          description: 'The wanted width of a 95% interval: by default 0.1, or 10 points.'
          type: number
          minimum: 0.001
          maximum: 1
        needed:
          description: By metric, to reach `width`. Null if the run is too small for it.
          type: object
          additionalProperties:
            anyOf:
            - $ref: '#/components/schemas/Needed'
            - type: 'null'
      required:
      - id
      - faithfulness
      - precision
      - recall
      - sample_ids
      - labelled_answers
      - answers
      - flagged
      - width
      - needed
    Cost:
      title: Cost
      description: 'The calls, tokens and money that judging took.


        Every attempt counts, failed or not. Input tokens include cached ones, and output tokens include reasoning.


        A call is priced by the tier that served it, and the operator''s own prices are halved for batches and flex. A

        batch''s replies are recorded before they are read, so a wrong one is not among `failed_calls`.'
      type: object
      properties:
        calls:
          type: integer
          description: 'Default: `0`.'
        failed_calls:
          type: integer
          description: 'Default: `0`.'
        calls_without_usage:
          description: 'Attempts for which the provider gave no token counts. Default: `0`.'
          type: integer
        cache_hits:
          description: 'Calls that the verdict cache made needless. Default: `0`.'
          type: integer
        input_tokens:
          type: integer
          description: 'Default: `0`.'
        cached_input_tokens:
          type: integer
          description: 'Default: `0`.'
        cache_write_tokens:
          type: integer
          description: 'Default: `0`.'
        output_tokens:
          type: integer
          description: 'Default: `0`.'
        reasoning_tokens:
          type: integer
          description: 'Default: `0`.'
        usd:
          description: 'US dollars, as a string. Null if a price or a good reply''s usage is unknown. Default: `"0"`.'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        known_usd:
          description: The sum of the costs that are known. Null in a scorecard that was stored without it.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        unknown_calls:
          description: Attempts that may be billed and have no known price or usage. Null as `known_usd` is.
          anyOf:
          - type: integer
          - type: 'null'
        reserved_usd:
          description: 'The estimate for attempts that may be billed but gave no usage. Budgets count it. Default: `"0"`.'
          type: string
          format: decimal
        cascade:
          anyOf:
          - $ref: '#/components/schemas/CascadeSaving'
          - type: 'null'
      required: []
    CostLine:
      title: CostLine
      description: One line of a cost report. `key` is the project's, run's or judge version's id, or the day in UTC.
      type: object
      properties:
        key:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        cost:
          $ref: '#/components/schemas/Cost'
        run:
          description: In a report by run. Inline checks have none.
          anyOf:
          - $ref: '#/components/schemas/CostedRun'
          - type: 'null'
      required:
      - key
      - name
      - cost
    CostReport:
      title: CostReport
      description: A project's costs over a period, grouped as `by` says.
      type: object
      properties:
        by:
          enum:
          - day
          - judge
          - project
          - run
        since:
          type: string
          format: date
        until:
          type: string
          format: date
        total:
          $ref: '#/components/schemas/Cost'
        lines:
          type: array
          items:
            $ref: '#/components/schemas/CostLine'
      required:
      - by
      - since
      - until
      - total
      - lines
    CostedRun:
      title: CostedRun
      description: The run that a line of a cost report is about.
      type: object
      properties:
        purpose:
          type: string
        system:
          anyOf:
          - type: string
          - type: 'null'
        version:
          anyOf:
          - type: string
          - type: 'null'
        monitor:
          anyOf:
          - type: string
          - type: 'null'
        judge:
          type: string
        items:
          type: integer
        created_at:
          type: string
        created_by:
          type: string
        key_name:
          description: The name of the key in `created_by`.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - purpose
      - system
      - version
      - monitor
      - judge
      - items
      - created_at
      - created_by
      - key_name
    Counts:
      title: Counts
      type: object
      properties:
        items:
          type: integer
        scored:
          type: integer
        unjudged:
          type: integer
        refusals:
          type: integer
        partial_refusals:
          type: integer
        empty_answers:
          type: integer
        statements:
          type: integer
        citations:
          type: integer
        unknown_citations:
          type: integer
        dead_citations:
          type: integer
        unchecked_citations:
          type: integer
        cached:
          type: integer
        escalated:
          type: integer
        disputed:
          type: integer
      required:
      - items
      - scored
      - unjudged
      - refusals
      - partial_refusals
      - empty_answers
      - statements
      - citations
      - unknown_citations
      - dead_citations
      - unchecked_citations
      - cached
      - escalated
      - disputed
    Day:
      title: Day
      description: One day's traffic, in UTC. `usd` includes what is set aside for answers that are still being scored.
      type: object
      properties:
        day:
          type: string
          format: date
        received:
          type: integer
          description: 'Default: `0`.'
        sampled:
          type: integer
          description: 'Default: `0`.'
        over_budget:
          description: 'Drawn for the sample, but past a daily limit. Default: `0`.'
          type: integer
        scored:
          type: integer
          description: 'Default: `0`.'
        unjudged:
          description: 'Sampled, but the judge failed or was stopped. Default: `0`.'
          type: integer
        usd:
          type: string
          format: decimal
          description: 'Default: `"0"`.'
      required:
      - day
    DecisionsSpec:
      title: DecisionsSpec
      description: A model on OpenAI's decisions endpoint, which gives each label's probability and writes nothing.
      type: object
      properties:
        kind:
          enum:
          - decisions
        provider:
          type: string
        model:
          type: string
        effort:
          anyOf:
          - enum:
            - high
            - low
            - max
            - medium
            - minimal
            - none
            - xhigh
          - type: 'null'
        guidance:
          anyOf:
          - type: string
          - type: 'null'
        window:
          type: integer
        prompt:
          type: string
        temperature:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - kind
      - provider
      - model
      - effort
      - guidance
      - window
      - prompt
    Delivery:
      title: Delivery
      description: One event on its way to one endpoint. Its id is the `webhook-id` header of every attempt.
      type: object
      properties:
        id:
          type: string
        type:
          type: string
        subject:
          type: string
        status:
          enum:
          - delivered
          - failed
          - pending
        created_at:
          type: string
        next_attempt_at:
          anyOf:
          - type: string
          - type: 'null'
        attempts:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
      required:
      - id
      - type
      - subject
      - status
      - created_at
      - next_attempt_at
      - attempts
    DeliveryPage:
      title: DeliveryPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    DestinationState:
      title: DestinationState
      description: How scores are getting to one destination.
      type: object
      properties:
        pending:
          description: Answers whose scores are still to be delivered.
          type: integer
        last_delivered_at:
          anyOf:
          - type: string
          - type: 'null'
        error:
          description: Why the latest attempt failed, if it did.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - pending
      - last_delivered_at
      - error
    Diagnosis:
      title: Diagnosis
      description: Why a statement failed. Where several apply, the first of these is given.
      enum:
      - cited_wrong_source
      - faithful_to_wrong_source
      - in_no_source
      - uncited
    Difference:
      title: Difference
      description: 'The difference in a metric between two judges, on the pairs that both judged, with a paired 95% interval.


        In a ranking it is this judge minus the first, and in a fit the fitted judge minus `local`.'
      type: object
      properties:
        value:
          type: number
        low:
          anyOf:
          - type: number
          - type: 'null'
        high:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - value
      - low
      - high
    Dispute:
      title: Dispute
      description: A task on which annotators disagree.
      type: object
      properties:
        id:
          type: integer
        task:
          $ref: '#/components/schemas/ShownTask'
        votes:
          type: array
          items:
            $ref: '#/components/schemas/Vote'
        settlement:
          anyOf:
          - $ref: '#/components/schemas/Settlement'
          - type: 'null'
        implied_by:
          description: A task whose fewer sources support the statement, which makes this one SUPPORTED.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - id
      - task
      - votes
      - settlement
    DisputePage:
      title: DisputePage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    Effort:
      title: Effort
      description: An estimate of the work that a sample of this many answers asks of each annotator.
      type: object
      properties:
        answers:
          type: integer
        pairs:
          type: integer
        words:
          type: integer
        minutes:
          type: integer
      required:
      - answers
      - pairs
      - words
      - minutes
    Erasure:
      title: Erasure
      description: 'What an erasure did. `erased` counts items, their copies included, by the run or record that holds them.


        Traces that were waiting are counted under their monitor.'
      type: object
      properties:
        matched:
          type: integer
        erased:
          type: object
          additionalProperties:
            type: integer
        already_erased:
          type: integer
        unknown_item_ids:
          type: array
          items:
            type: string
        dry_run:
          type: boolean
      required:
      - matched
      - erased
      - already_erased
      - unknown_item_ids
      - dry_run
    ErasureRequest:
      title: ErasureRequest
      description: 'Whose text to erase: items by id or by tags, or everything that one record brought. It cannot be undone.'
      type: object
      properties:
        item_ids:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 512
              minLength: 1
            maxItems: 10000
            minItems: 1
          - type: 'null'
        tags:
          anyOf:
          - description: Items that have all of these tags.
            examples:
            - customer: c-1042
            type: object
            propertyNames:
              maxLength: 512
              minLength: 1
            additionalProperties:
              type: string
              maxLength: 512
            maxProperties: 32
            minProperties: 1
          - type: 'null'
        run:
          description: Look only in this run.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        all_runs:
          description: 'Look for `item_ids` in every run. Default: `false`.'
          type: boolean
        record:
          description: The id of a run, gold version, sample, sign-off or hold, or a monitor's for waiting traces.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        dry_run:
          description: 'Count, and erase nothing. Default: `false`.'
          type: boolean
      required: []
      additionalProperties: false
    Escalation:
      title: Escalation
      description: 'A cascade''s step: the item''s chance of going to the second judge and, if it went, the first judge''s
        verdicts.'
      type: object
      properties:
        chance:
          type: number
        screen:
          anyOf:
          - $ref: '#/components/schemas/Verdicts'
          - type: 'null'
      required:
      - chance
      - screen
    Estimate:
      title: Estimate
      description: What judging these items would take, if no call fails. Calls that the verdict cache can answer are left
        out.
      type: object
      properties:
        judge:
          type: string
        items:
          type: integer
          description: 'Default: `0`.'
        calls:
          type: integer
          description: 'Default: `0`.'
        cache_hits:
          type: integer
          description: 'Default: `0`.'
        input_tokens:
          type: integer
          description: 'Default: `0`.'
        output_tokens:
          type: integer
          description: 'Default: `0`.'
        usd:
          description: 'US dollars, as a string. Null if a model''s price is unknown. Default: `"0"`.'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        least_usd:
          description: 'For a cascade: the cost if only `share` is escalated.'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        notes:
          type: array
          items:
            type: string
        coded_notes:
          description: The same notes, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - judge
    Example:
      title: Example
      description: 'A sample of a vendor''s answers: one without fault, the median of those with faults, or its worst.'
      type: object
      properties:
        kind:
          enum:
          - sound
          - typical_fault
          - worst
        item_id:
          type: string
        position:
          type: integer
      required:
      - kind
      - item_id
      - position
    FailingAnswer:
      title: FailingAnswer
      description: A sampled answer that counts against a metric.
      type: object
      properties:
        item:
          anyOf:
          - $ref: '#/components/schemas/Item'
          - type: 'null'
        result:
          $ref: '#/components/schemas/ItemResult'
        id:
          type: string
        run_id:
          type: string
        posted_at:
          type: string
      required:
      - item
      - result
      - id
      - run_id
      - posted_at
    FailingAnswers:
      title: FailingAnswers
      description: The answers posted from `since` up to `until` that count against any of `metrics`, newest first.
      type: object
      properties:
        metrics:
          type: array
          items:
            type: string
        since:
          anyOf:
          - type: string
          - type: 'null'
        until:
          anyOf:
          - type: string
          - type: 'null'
        data:
          type: array
          items:
            $ref: '#/components/schemas/FailingAnswer'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - metrics
      - since
      - until
      - data
      - has_more
    FamilyErrors:
      title: FamilyErrors
      description: How often the judge wrongly accepts, and wrongly rejects, the statements of one family of models.
      type: object
      properties:
        false_support:
          $ref: '#/components/schemas/Metric'
        false_rejection:
          $ref: '#/components/schemas/Metric'
      required:
      - false_support
      - false_rejection
    Fault:
      title: Fault
      description: One thing wrong with the input.
      type: object
      properties:
        location:
          type: string
        message:
          type: string
        item_id:
          anyOf:
          - type: string
          - type: 'null'
        code:
          type: string
          description: 'Default: `""`.'
        values:
          type: object
          additionalProperties:
            anyOf:
            - type: string
            - type: integer
            - type: number
            - type: array
              items:
                anyOf:
                - type: string
                - $ref: '#/components/schemas/Message'
            - $ref: '#/components/schemas/Message'
      required:
      - location
      - message
    Finding:
      title: Finding
      description: Something to filter a run's items by.
      enum:
      - cited_wrong_source
      - disputed
      - failed
      - faithful_to_wrong_source
      - hallucinated_citation
      - in_no_source
      - refusal
      - unchecked_citation
      - uncited
      - unjudged
      - unsupported_citation
      - wrong_abstention
    FitComparison:
      title: FitComparison
      description: 'Whether fitting helped, on the distinct held-out pairs that both judges labelled.


        `before` is `local`, `after` is the fitted judge, and `gain` is the difference in kappa.'
      type: object
      properties:
        outcome:
          enum:
          - did_not_help
          - helped
          - unclear
        summary:
          type: string
        before:
          $ref: '#/components/schemas/JudgeScores'
        after:
          $ref: '#/components/schemas/JudgeScores'
        gain:
          $ref: '#/components/schemas/Difference'
      required:
      - outcome
      - summary
      - before
      - after
      - gain
    FitRequest:
      title: FitRequest
      description: The name to save a fitted judge under, and the gold version to fit it to.
      type: object
      properties:
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
        gold:
          description: A version's id, `NAME@NUMBER`, or a set's name.
          examples:
          - support@2
          type: string
          maxLength: 220
      required:
      - name
      - gold
      additionalProperties: false
    FreezeRequest:
      title: FreezeRequest
      description: The gold set that a labelled sample becomes the next version of.
      type: object
      properties:
        name:
          description: Printable characters, without `/` or `@`.
          type: string
          maxLength: 200
          minLength: 1
        append:
          description: 'Keep the pairs of the set''s latest version too. Default: `false`.'
          type: boolean
      required:
      - name
      additionalProperties: false
    GateDecision:
      title: GateDecision
      description: 'A gate''s decision, as an immutable record.


        `checkpoint` is a signed note of the audit log that covers it, once it is sealed.'
      type: object
      properties:
        decision:
          enum:
          - fail
          - inconclusive
          - pass
        exit_code:
          description: 'For CI: 0, 1 or 3.'
          type: integer
        reasons:
          type: array
          items:
            type: string
        more_answers:
          description: About how many more questions would settle the gate.
          anyOf:
          - type: integer
          - type: 'null'
        rules:
          type: array
          items:
            $ref: '#/components/schemas/RuleResult'
        obstacles:
          type: array
          items:
            $ref: '#/components/schemas/Obstacle'
        pairing:
          $ref: '#/components/schemas/Pairing'
        worse_count:
          type: integer
        worse_items:
          description: Up to 100, those that lost most first.
          type: array
          items:
            $ref: '#/components/schemas/WorseItem'
        run:
          $ref: '#/components/schemas/ComparedRun'
        baseline:
          $ref: '#/components/schemas/ComparedRun'
        id:
          type: string
        policy:
          $ref: '#/components/schemas/PolicyVersion'
        regression_set_id:
          anyOf:
          - type: string
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        checkpoint:
          anyOf:
          - type: string
          - type: 'null'
        policy_file:
          anyOf:
          - $ref: '#/components/schemas/PolicyFileRecord'
          - type: 'null'
        follows:
          description: The earlier decision to which this one adds waivers.
          anyOf:
          - type: string
          - type: 'null'
        blind:
          description: 'For a reviewer, it lacks `worse_items`, and the figures of slices and the worst 5%. Default: `false`.'
          type: boolean
      required:
      - decision
      - exit_code
      - reasons
      - more_answers
      - rules
      - obstacles
      - pairing
      - worse_count
      - worse_items
      - run
      - baseline
      - id
      - policy
      - regression_set_id
      - created_by
      - created_at
    GateEntry:
      title: GateEntry
      description: A decision, in a list.
      type: object
      properties:
        id:
          type: string
        decision:
          enum:
          - fail
          - inconclusive
          - pass
        run_id:
          type: string
        baseline_id:
          type: string
        system:
          anyOf:
          - type: string
          - type: 'null'
        policy:
          type: string
        waived:
          type: array
          items:
            $ref: '#/components/schemas/Condition'
        created_by:
          type: string
        created_at:
          type: string
      required:
      - id
      - decision
      - run_id
      - baseline_id
      - system
      - policy
      - waived
      - created_by
      - created_at
    GateEntryPage:
      title: GateEntryPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/GateEntry'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    GateRequest:
      title: GateRequest
      description: A run to gate, with the baseline and the policy to judge it by.
      type: object
      properties:
        run:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        baseline:
          description: 'A run''s id, or the name of a baseline of the run''s system. Default: `"default"`.'
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        policy:
          description: '`NAME` for its latest version, or `NAME@VERSION`. Default: `"default"`.'
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        regression_set:
          description: Use only this set's questions, and require them all.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        waivers:
          type: array
          items:
            $ref: '#/components/schemas/Waiver'
          maxItems: 4
        policy_file:
          description: A policy to use in place of `policy`, limited by the project's `default`.
          anyOf:
          - $ref: '#/components/schemas/PolicyFile'
          - type: 'null'
      required:
      - run
      additionalProperties: false
    GivenLabel:
      title: GivenLabel
      description: An annotator's label for one task.
      type: object
      properties:
        task:
          type: integer
          minimum: 1
          maximum: 50000
        label:
          description: Null takes the label back.
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
      required:
      - task
      - label
      additionalProperties: false
    GoldContents:
      title: GoldContents
      description: What a version holds. `strata` counts pairs by tag and value.
      type: object
      properties:
        pairs:
          type: integer
        distinct_pairs:
          type: integer
        labels:
          type: object
          propertyNames:
            $ref: '#/components/schemas/Label'
          additionalProperties:
            type: integer
        languages:
          type: object
          additionalProperties:
            type: integer
        strata:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
        hard_share:
          type: number
      required:
      - pairs
      - distinct_pairs
      - labels
      - languages
      - strata
      - hard_share
    GoldDiff:
      title: GoldDiff
      description: 'What changed between two gold versions, as lists of pair ids.


        Pairs are matched by their text, so a renumbered file shows no change.'
      type: object
      properties:
        before:
          type: string
        after:
          type: string
        added:
          type: array
          items:
            type: string
        removed:
          type: array
          items:
            type: string
        removed_hard:
          description: Hard cases that were removed, or lost their mark.
          type: array
          items:
            type: string
        changed_labels:
          type: array
          items:
            $ref: '#/components/schemas/LabelChange'
        unchanged:
          type: integer
        guideline_changed:
          type: boolean
      required:
      - before
      - after
      - added
      - removed
      - removed_hard
      - changed_labels
      - unchanged
      - guideline_changed
    GoldImport:
      title: GoldImport
      description: A new version of the named set, which is made if it is new.
      type: object
      properties:
        name:
          description: Printable characters, without `/` or `@`.
          type: string
          maxLength: 200
          minLength: 1
        pairs:
          description: From 1 to 50,000 pairs.
          type: array
          items:
            $ref: '#/components/schemas/PostedGoldPair'
        guideline:
          anyOf:
          - description: The instructions that annotators follow.
            type: string
            maxLength: 100000
          - type: 'null'
        labelled_by:
          enum:
          - model
          - people
          description: 'Default: `"people"`.'
        append:
          description: 'Keep the pairs of the set''s latest version too. Default: `false`.'
          type: boolean
      required:
      - name
      - pairs
      additionalProperties: false
    GoldSet:
      title: GoldSet
      description: A gold set with its versions, newest first. A retired set no longer passes or fails any judge.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        versions:
          type: array
          items:
            $ref: '#/components/schemas/GoldVersion'
        retirement:
          anyOf:
          - $ref: '#/components/schemas/Retirement'
          - type: 'null'
      required:
      - id
      - name
      - versions
      - retirement
    GoldSetPage:
      title: GoldSetPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/GoldSet'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    GoldVersion:
      title: GoldVersion
      description: 'An immutable version of a gold set. `uses` counts its meta-evaluations: a set that is tuned against wears
        out.'
      type: object
      properties:
        id:
          type: string
        gold_set:
          type: string
        number:
          type: integer
        content_hash:
          description: SHA-256 of the guideline, and of each pair's text and labels.
          type: string
        guideline:
          anyOf:
          - type: string
          - type: 'null'
        labelled_by:
          enum:
          - model
          - people
        contents:
          $ref: '#/components/schemas/GoldContents'
        agreement:
          anyOf:
          - $ref: '#/components/schemas/Agreement'
          - type: 'null'
        flagged:
          description: Its annotators' kappa was under 0.6, so it validates no judge.
          type: boolean
        sample_id:
          anyOf:
          - type: string
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        age_days:
          type: integer
        uses:
          type: integer
        retired:
          type: boolean
      required:
      - id
      - gold_set
      - number
      - content_hash
      - guideline
      - labelled_by
      - contents
      - agreement
      - flagged
      - sample_id
      - created_by
      - created_at
      - age_days
      - uses
      - retired
    HallucinationParts:
      title: HallucinationParts
      type: object
      properties:
        unknown_source:
          $ref: '#/components/schemas/Metric'
        dead_url:
          $ref: '#/components/schemas/Metric'
      required:
      - unknown_source
      - dead_url
    Health:
      title: Health
      type: object
      properties:
        status:
          enum:
          - ok
          - unavailable
      required:
      - status
    History:
      title: History
      description: A system's runs, newest first. Pass the last one's id as `after` for earlier ones.
      type: object
      properties:
        system:
          type: string
        baselines:
          type: array
          items:
            $ref: '#/components/schemas/Baseline'
        trends:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Trend'
        data:
          type: array
          items:
            $ref: '#/components/schemas/HistoryEntry'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - system
      - baselines
      - trends
      - data
      - has_more
    HistoryEntry:
      title: HistoryEntry
      description: A run that has ended. `metrics` are its judge's own figures.
      type: object
      properties:
        id:
          type: string
        version:
          anyOf:
          - type: string
          - type: 'null'
        status:
          $ref: '#/components/schemas/RunStatus'
        created_at:
          type: string
        judge:
          type: string
        judge_version_id:
          type: string
        judge_changed:
          description: 'The run before had another judge version: don''t compare across.'
          type: boolean
        judged_again_from:
          description: The run whose answers these are.
          anyOf:
          - type: string
          - type: 'null'
        items:
          type: integer
        complete:
          type: boolean
        baselines:
          description: The baseline names that point at it now.
          type: array
          items:
            type: string
        gate:
          description: Its latest gate decision.
          anyOf:
          - enum:
            - fail
            - inconclusive
            - pass
          - type: 'null'
        metrics:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Metric'
      required:
      - id
      - version
      - status
      - created_at
      - judge
      - judge_version_id
      - judge_changed
      - judged_again_from
      - items
      - complete
      - baselines
      - gate
      - metrics
    Hold:
      title: Hold
      description: A legal hold. Until it is released, nothing that it covers can be erased.
      type: object
      properties:
        id:
          type: string
        run:
          anyOf:
          - type: string
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        released_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - run
      - reason
      - created_by
      - created_at
      - released_at
    HoldPage:
      title: HoldPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Hold'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    HoldRequest:
      title: HoldRequest
      description: A legal hold to place.
      type: object
      properties:
        reason:
          examples:
          - Dispute 2027-014
          type: string
          maxLength: 10000
          minLength: 1
          pattern: \S
        run:
          description: By default the hold covers the whole project.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required:
      - reason
      additionalProperties: false
    InclusionProof:
      title: InclusionProof
      description: An RFC 9162 proof that an event is in the log. `leaf` is the exact text that was hashed.
      type: object
      properties:
        index:
          type: integer
        leaf:
          type: string
        proof:
          type: array
          items:
            description: SHA-256, in hex.
            type: string
        checkpoint:
          $ref: '#/components/schemas/SignedCheckpoint'
      required:
      - index
      - leaf
      - proof
      - checkpoint
    InlineCheck:
      title: InlineCheck
      description: One answer with its sources, and how to check it.
      type: object
      properties:
        answer:
          type: string
          maxLength: 100000
        sources:
          type: array
          items:
            anyOf:
            - type: string
              maxLength: 1000000
            - $ref: '#/components/schemas/PostedSource'
          maxItems: 200
        id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
        question:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        citations:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/PostedCitation'
            maxItems: 10000
          - type: 'null'
        reference:
          description: A known good answer.
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        should_abstain:
          description: Whether the right response is to refuse.
          anyOf:
          - type: boolean
          - type: 'null'
        tags:
          anyOf:
          - type: object
            propertyNames:
              maxLength: 512
              minLength: 1
            additionalProperties:
              anyOf:
              - type: string
                maxLength: 512
              - type: integer
                minimum: -9223372036854775808
                maximum: 9223372036854775807
              - type: boolean
            maxProperties: 32
          - type: 'null'
        abstained:
          description: Whether the system refused, if it reports that. Otherwise the answer tells.
          anyOf:
          - type: boolean
          - type: 'null'
        judge:
          description: '`local`, `rule`, `PROVIDER:MODEL` or a saved judge.'
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        monitor:
          description: A monitor that is also given the answer.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        reading:
          anyOf:
          - $ref: '#/components/schemas/ReadingOptions'
          - type: 'null'
        format:
          description: The body holds this vendor's own `response`.
          anyOf:
          - enum:
            - anthropic
            - azure
            - bedrock
            - cohere
            - gemini
            - openai
            - perplexity
          - type: 'null'
      required:
      - answer
      - sources
    Item:
      title: Item
      description: 'An answer as stored: its text as posted, with every id filled in.


        Only a meta-evaluation''s item has `context`: its answer is one statement, and this is what stood above it.'
      type: object
      properties:
        id:
          type: string
        answer:
          type: string
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Source'
        question:
          anyOf:
          - type: string
          - type: 'null'
        citations:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/CitedSpan'
          - type: 'null'
        reference:
          anyOf:
          - type: string
          - type: 'null'
        should_abstain:
          anyOf:
          - type: boolean
          - type: 'null'
        tags:
          type: object
          additionalProperties:
            type: string
        abstained:
          anyOf:
          - type: boolean
          - type: 'null'
        context:
          type: array
          items:
            type: string
          description: 'Default: `[]`.'
      required:
      - id
      - answer
      - sources
    ItemDetail:
      title: ItemDetail
      description: An item and its verdicts. `item` is null once its text is erased.
      type: object
      properties:
        item:
          anyOf:
          - $ref: '#/components/schemas/Item'
          - type: 'null'
        result:
          $ref: '#/components/schemas/ItemResult'
      required:
      - item
      - result
    ItemResult:
      title: ItemResult
      description: One item's verdicts. An item is `pending` until it is reached, and `unjudged` if the judge failed on it.
      type: object
      properties:
        id:
          type: string
        position:
          type: integer
        status:
          enum:
          - pending
          - scored
          - unjudged
        abstained:
          type: boolean
        statements:
          type: array
          items:
            $ref: '#/components/schemas/StatementResult'
        tags:
          type: object
          additionalProperties:
            type: string
        reason:
          description: Why the item is unjudged.
          anyOf:
          - type: string
          - type: 'null'
        language:
          anyOf:
          - enum:
            - en
            - other
            - zh
          - type: 'null'
        empty:
          type: boolean
          description: 'Default: `false`.'
        partial_refusal:
          type: boolean
          description: 'Default: `false`.'
        should_abstain:
          anyOf:
          - type: boolean
          - type: 'null'
        stray_citations:
          description: Markers of no source, outside statements.
          type: array
          items:
            $ref: '#/components/schemas/CitationResult'
        reference:
          anyOf:
          - $ref: '#/components/schemas/ReferenceResult'
          - type: 'null'
        relevance:
          anyOf:
          - type: number
          - type: 'null'
        escalation:
          anyOf:
          - $ref: '#/components/schemas/Escalation'
          - type: 'null'
        preference:
          anyOf:
          - $ref: '#/components/schemas/Preference'
          - type: 'null'
        notes:
          type: array
          items:
            type: string
        disputed:
          description: 'Whether a panel''s judges disagreed. Default: `false`.'
          type: boolean
        cached:
          type: boolean
          description: 'Default: `false`.'
        erased:
          type: boolean
          description: 'Default: `false`.'
        set_aside:
          description: Every part of the answer that is no statement.
          type: array
          items:
            $ref: '#/components/schemas/SetAside'
        coded_reason:
          description: The same reason, with its code and values.
          anyOf:
          - $ref: '#/components/schemas/Message'
          - type: 'null'
        coded_notes:
          description: The same notes, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - id
      - position
      - status
      - abstained
      - statements
      - tags
    ItemResultPage:
      title: ItemResultPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ItemResult'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    JudgeEvidence:
      title: JudgeEvidence
      description: A judge version's meta-evaluation, and the gold set behind it.
      type: object
      properties:
        judge:
          type: string
        judge_version_id:
          type: string
        trust:
          $ref: '#/components/schemas/Trust'
        gold_set:
          anyOf:
          - $ref: '#/components/schemas/Makeup'
          - type: 'null'
      required:
      - judge
      - judge_version_id
      - trust
      - gold_set
    JudgeFit:
      title: JudgeFit
      description: 'A fit of `local` to a gold version, as far as it has got.


        First `local` is measured on the whole version. Then `judge` is saved, and measured on the held-out pairs.'
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        status:
          enum:
          - completed
          - failed
          - paused
          - running
        status_reason:
          anyOf:
          - type: string
          - type: 'null'
        fitted_pairs:
          type: integer
        held_out_pairs:
          type: integer
        local_evaluation:
          $ref: '#/components/schemas/MetaEvaluation'
        judge:
          anyOf:
          - $ref: '#/components/schemas/JudgeVersion'
          - type: 'null'
        evaluation:
          description: The measurement of `judge` on the held-out pairs.
          anyOf:
          - $ref: '#/components/schemas/MetaEvaluation'
          - type: 'null'
        comparison:
          description: Given once the fit is completed.
          anyOf:
          - $ref: '#/components/schemas/FitComparison'
          - type: 'null'
        trust:
          description: The trust in `judge`, after all its meta-evaluations.
          anyOf:
          - $ref: '#/components/schemas/Trust'
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        coded_status_reason:
          description: The same reason, with its code and values.
          anyOf:
          - $ref: '#/components/schemas/Message'
          - type: 'null'
      required:
      - id
      - name
      - status
      - status_reason
      - fitted_pairs
      - held_out_pairs
      - local_evaluation
      - judge
      - evaluation
      - comparison
      - trust
      - created_by
      - created_at
    JudgeScores:
      title: JudgeScores
      description: How well a judge tells SUPPORTED from the other labels, on the pairs that it judged.
      type: object
      properties:
        judged:
          type: integer
        f1:
          $ref: '#/components/schemas/Metric'
        precision:
          $ref: '#/components/schemas/Metric'
        recall:
          $ref: '#/components/schemas/Metric'
        balanced_accuracy:
          $ref: '#/components/schemas/Metric'
        kappa:
          $ref: '#/components/schemas/Metric'
      required:
      - judged
      - f1
      - precision
      - recall
      - balanced_accuracy
      - kappa
    JudgeVersion:
      title: JudgeVersion
      description: One immutable version of a judge, with everything that decides its labels.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        version:
          type: integer
        spec:
          anyOf:
          - $ref: '#/components/schemas/RuleSpec'
          - $ref: '#/components/schemas/LocalSpec'
          - $ref: '#/components/schemas/LlmSpec'
          - $ref: '#/components/schemas/DecisionsSpec'
          - $ref: '#/components/schemas/PanelSpec'
          - $ref: '#/components/schemas/CascadeSpec'
          discriminator:
            propertyName: kind
            mapping:
              rule: '#/components/schemas/RuleSpec'
              local: '#/components/schemas/LocalSpec'
              llm: '#/components/schemas/LlmSpec'
              decisions: '#/components/schemas/DecisionsSpec'
              panel: '#/components/schemas/PanelSpec'
              cascade: '#/components/schemas/CascadeSpec'
        created_at:
          type: string
      required:
      - id
      - name
      - version
      - spec
      - created_at
    JudgeVersionPage:
      title: JudgeVersionPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/JudgeVersion'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    JudgedPair:
      title: JudgedPair
      description: 'One pair''s result.


        `winners` has each criterion''s outcome over both orders, and `preference` each order''s choices and reasons.'
      type: object
      properties:
        id:
          type: string
        status:
          enum:
          - pending
          - scored
          - unjudged
        winners:
          anyOf:
          - type: object
            propertyNames:
              enum:
              - completeness
              - concision
              - correctness
              - overall
              - safety
            additionalProperties:
              enum:
              - A
              - B
              - TIE
          - type: 'null'
        preference:
          anyOf:
          - $ref: '#/components/schemas/Preference'
          - type: 'null'
        reason:
          description: Why the pair is unjudged.
          anyOf:
          - type: string
          - type: 'null'
        notes:
          type: array
          items:
            type: string
        erased:
          type: boolean
      required:
      - id
      - status
      - winners
      - preference
      - reason
      - notes
      - erased
    JudgedPairPage:
      title: JudgedPairPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/JudgedPair'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    KeyRequest:
      title: KeyRequest
      type: object
      properties:
        role:
          $ref: '#/components/schemas/Role'
        name:
          description: What or whom the key is for.
          examples:
          - billing-backend
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required:
      - role
      additionalProperties: false
    KeyValue:
      title: KeyValue
      type: object
      properties:
        key:
          type: string
          description: 'Default: `""`.'
        value:
          anyOf:
          - $ref: '#/components/schemas/AnyValue'
          - type: 'null'
      required: []
    KeyValueList:
      title: KeyValueList
      type: object
      properties:
        values:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/KeyValue'
          - type: 'null'
      required: []
    Label:
      title: Label
      description: Whether a text states all of a statement, some of it, or none of it.
      enum:
      - NOT_SUPPORTED
      - PARTIAL
      - SUPPORTED
    LabelChange:
      title: LabelChange
      type: object
      properties:
        id:
          type: string
        before:
          $ref: '#/components/schemas/Label'
        after:
          $ref: '#/components/schemas/Label'
      required:
      - id
      - before
      - after
    LabelsRequest:
      title: LabelsRequest
      description: Labels to save, and whether to hand them in.
      type: object
      properties:
        labels:
          type: array
          items:
            $ref: '#/components/schemas/GivenLabel'
          maxItems: 50000
        final:
          description: 'Hand the labels in. Only then do they count, and they cannot change. Default: `false`.'
          type: boolean
        annotator:
          description: 'For an admin who enters someone else''s work: that person''s name.'
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required: []
      additionalProperties: false
    LiveAnswers:
      title: LiveAnswers
      description: Answers for a monitor to sample.
      type: object
      properties:
        items:
          description: From 1 to 10,000 items.
          type: array
          items:
            $ref: '#/components/schemas/PostedItem'
        format:
          description: Each item holds this vendor's own `response`.
          anyOf:
          - enum:
            - anthropic
            - azure
            - bedrock
            - cohere
            - gemini
            - openai
            - perplexity
          - type: 'null'
      required:
      - items
      additionalProperties: false
    LlmSpec:
      title: LlmSpec
      description: A provider's model. `prompt` is the whole system prompt, guidance included.
      type: object
      properties:
        kind:
          enum:
          - llm
        provider:
          type: string
        model:
          type: string
        effort:
          anyOf:
          - enum:
            - high
            - low
            - max
            - medium
            - minimal
            - none
            - xhigh
          - type: 'null'
        guidance:
          anyOf:
          - type: string
          - type: 'null'
        window:
          type: integer
        prompt:
          type: string
        temperature:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - kind
      - provider
      - model
      - effort
      - guidance
      - window
      - prompt
    LocalSpec:
      title: LocalSpec
      description: 'The `local` judge: an entailment model on the worker''s own machine.'
      type: object
      properties:
        kind:
          enum:
          - local
        parameters:
          type: object
          additionalProperties:
            type: string
      required:
      - kind
      - parameters
    Makeup:
      title: Makeup
      description: 'What a test set or a gold set is made of.


        `strata` counts its entries by tag and value. `hard_share` is null if none is marked as a hard case.'
      type: object
      properties:
        size:
          type: integer
        strata:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
        hard_share:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - size
      - strata
      - hard_share
    Message:
      title: Message
      description: 'An error, a warning or a reason, as a code with values for programs and as English for people.


        `code` names the cause and does not change between releases, although `text` may.


        A value can be a message itself, as `cause` often is. What was stored before messages had codes has the code

        `uncoded`.'
      type: object
      properties:
        code:
          type: string
        text:
          type: string
        values:
          description: The names, figures and other messages in `text`.
          type: object
          additionalProperties:
            anyOf:
            - type: string
            - type: integer
            - type: number
            - type: array
              items:
                anyOf:
                - type: string
                - $ref: '#/components/schemas/Message'
            - $ref: '#/components/schemas/Message'
      required:
      - code
      - text
    MetaCost:
      title: MetaCost
      description: What judging the pairs cost, without the probes. The rate leaves out pairs that the cache answered.
      type: object
      properties:
        usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        usd_per_1000_pairs:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        cached_pairs:
          type: integer
      required:
      - usd
      - usd_per_1000_pairs
      - cached_pairs
    MetaEvaluation:
      title: MetaEvaluation
      description: 'A measurement of one judge version on one gold version, as far as it has got.


        `verdict` is what this measurement shows alone. A scorecard''s trust weighs all those of its judge.'
      type: object
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/RunStatus'
        status_reason:
          anyOf:
          - type: string
          - type: 'null'
        counts:
          description: Pairs and controls.
          $ref: '#/components/schemas/RunCounts'
        judge:
          type: string
        judge_version:
          type: integer
        judge_version_id:
          type: string
        gold_set:
          type: string
        gold_version:
          type: integer
        gold_version_id:
          type: string
        run_id:
          type: string
        probe_run_id:
          anyOf:
          - type: string
          - type: 'null'
        verdict:
          anyOf:
          - $ref: '#/components/schemas/Trust'
          - type: 'null'
        cost:
          anyOf:
          - $ref: '#/components/schemas/MetaCost'
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        left_out:
          description: 'Pairs that don''t count, since the judge was fitted on them. Default: `0`.'
          type: integer
        coded_status_reason:
          description: The same reason, with its code and values.
          anyOf:
          - $ref: '#/components/schemas/Message'
          - type: 'null'
      required:
      - id
      - status
      - status_reason
      - counts
      - judge
      - judge_version
      - judge_version_id
      - gold_set
      - gold_version
      - gold_version_id
      - run_id
      - probe_run_id
      - verdict
      - cost
      - created_by
      - created_at
    MetaEvaluationPage:
      title: MetaEvaluationPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/MetaEvaluation'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    MetaReport:
      title: MetaReport
      description: The findings of a finished meta-evaluation. `trust` weighs all those of its judge version.
      type: object
      properties:
        judged:
          type: integer
        f1:
          $ref: '#/components/schemas/Metric'
        precision:
          $ref: '#/components/schemas/Metric'
        recall:
          $ref: '#/components/schemas/Metric'
        balanced_accuracy:
          $ref: '#/components/schemas/Metric'
        kappa:
          $ref: '#/components/schemas/Metric'
        unjudged:
          type: integer
        three_label_kappa:
          $ref: '#/components/schemas/Metric'
        confusion:
          type: object
          propertyNames:
            $ref: '#/components/schemas/Label'
          additionalProperties:
            type: object
            propertyNames:
              $ref: '#/components/schemas/Label'
            additionalProperties:
              type: integer
        by_language:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/JudgeScores'
        by_stratum:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/JudgeScores'
        by_difficulty:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/JudgeScores'
        by_model_family:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/FamilyErrors'
        probes:
          type: array
          items:
            $ref: '#/components/schemas/Probe'
        worst_positions:
          type: array
          items:
            type: integer
        id:
          type: string
        evaluation:
          $ref: '#/components/schemas/MetaEvaluation'
        trust:
          $ref: '#/components/schemas/Trust'
        cost:
          $ref: '#/components/schemas/MetaCost'
        worst_misses:
          type: array
          items:
            $ref: '#/components/schemas/Miss'
        pairs:
          type: array
          items:
            $ref: '#/components/schemas/PredictedPair'
      required:
      - judged
      - f1
      - precision
      - recall
      - balanced_accuracy
      - kappa
      - unjudged
      - three_label_kappa
      - confusion
      - by_language
      - by_stratum
      - by_difficulty
      - by_model_family
      - probes
      - worst_positions
      - id
      - evaluation
      - trust
      - cost
      - worst_misses
      - pairs
    MetaRequest:
      title: MetaRequest
      description: A judge to measure, and the gold version to measure it on.
      type: object
      properties:
        gold:
          description: A version's id, `NAME@NUMBER`, or a set's name.
          examples:
          - support@2
          type: string
          maxLength: 220
        judge:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        probes:
          description: 'Also judge five controls each for up to 200 pairs, uncached. Default: `false`.'
          type: boolean
        cache:
          type: boolean
          description: 'Default: `true`.'
        budget_usd:
          description: It applies to the pairs, and again to the probes.
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required:
      - gold
      additionalProperties: false
    Metric:
      title: Metric
      description: A rate with its 95% interval. `value` is null when the denominator is empty.
      type: object
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
        low:
          anyOf:
          - type: number
          - type: 'null'
        high:
          anyOf:
          - type: number
          - type: 'null'
        numerator:
          anyOf:
          - type: integer
          - type: number
        denominator:
          anyOf:
          - type: integer
          - type: number
        basis:
          type: string
          description: 'Default: `"judge_only"`.'
        left_out:
          description: The share that could not be checked.
          anyOf:
          - type: number
          - type: 'null'
      required:
      - value
      - low
      - high
      - numerator
      - denominator
    MetricComparison:
      title: MetricComparison
      description: One metric across the runs. `values` has an entry for each run, in order, over the shared questions.
      type: object
      properties:
        values:
          type: array
          items:
            $ref: '#/components/schemas/Metric'
        differences:
          type: array
          items:
            $ref: '#/components/schemas/MetricDifference'
      required:
      - values
      - differences
    MetricDifference:
      title: MetricDifference
      description: 'The difference in one metric, `run` minus `against`, with its 95% interval.


        It is over the questions that both runs have scored.


        The verdict allows for the number of comparisons made. Where there is `no verdict`, `reason` says why.'
      type: object
      properties:
        run:
          type: string
        against:
          type: string
        difference:
          type: number
        low:
          anyOf:
          - type: number
          - type: 'null'
        high:
          anyOf:
          - type: number
          - type: 'null'
        verdict:
          enum:
          - better
          - no clear difference
          - no verdict
          - worse
        reason:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - run
      - against
      - difference
      - low
      - high
      - verdict
    MetricState:
      title: MetricState
      description: How one of a monitor's metrics stands against its threshold.
      type: object
      properties:
        status:
          enum:
          - alerting
          - no_data
          - ok
          - warming_up
        threshold:
          type: number
        higher_is_better:
          type: boolean
        answers:
          description: Answers that have counted towards this metric.
          type: integer
        recent:
          description: The metric over the last 100 of them.
          $ref: '#/components/schemas/Metric'
        last_answer_at:
          anyOf:
          - type: string
          - type: 'null'
        alerting_since:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - status
      - threshold
      - higher_is_better
      - answers
      - recent
      - last_answer_at
      - alerting_since
    Miss:
      title: Miss
      description: A pair that the judge got wrong.
      type: object
      properties:
        id:
          type: string
        label:
          $ref: '#/components/schemas/Label'
        predicted:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        probability:
          anyOf:
          - type: number
          - type: 'null'
        text:
          anyOf:
          - $ref: '#/components/schemas/PairText'
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - label
      - predicted
      - probability
      - text
      - reason
    Monitor:
      title: Monitor
      description: A watch on live answers, which scores a sample of them and alerts when a metric crosses its threshold.
      type: object
      properties:
        name:
          description: Letters, digits, `_`, `.` and `-`.
          examples:
          - support-bot
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
        thresholds:
          description: A floor for each metric, or a ceiling where lower is better.
          examples:
          - faithfulness: 0.8
            citation_hallucination: 0.05
          type: object
          additionalProperties:
            type: number
            minimum: 0.001
            maximum: 0.999
          minProperties: 1
        judge:
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        sample_rate:
          description: 'Each answer''s chance of being scored. Default: `1.0`.'
          type: number
          exclusiveMinimum: 0
          maximum: 1
        daily_answers:
          description: 'The most answers scored in a day, in UTC. Default: `10000`.'
          type: integer
          minimum: 0
          maximum: 100000000
        daily_budget_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        stale_after_seconds:
          description: 'How long a scored answer counts as data. Default: `3600`.'
          type: integer
          minimum: 1
          maximum: 2678400
        check_urls:
          type: boolean
          description: 'Default: `false`.'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
        scores_to:
          description: Destinations that the operator has configured, for the scores of traces.
          type: array
          items:
            description: Letters, digits, `_`, `.` and `-`.
            type: string
            maxLength: 100
            pattern: ^\w[\w.-]*$(?!\n)
          maxItems: 5
        id:
          type: string
        judge_version_id:
          type: string
        created_at:
          type: string
        archived_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - name
      - thresholds
      - id
      - judge_version_id
      - created_at
      - archived_at
      additionalProperties: false
    MonitorChange:
      title: MonitorChange
      description: Changes to a monitor's settings. Fields that are left out stay as they are, and a null budget lifts it.
      type: object
      properties:
        sample_rate:
          description: Each answer's chance of being scored.
          type: number
          exclusiveMinimum: 0
          maximum: 1
        daily_answers:
          description: The most answers scored in a day, in UTC.
          type: integer
          minimum: 0
          maximum: 100000000
        daily_budget_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        stale_after_seconds:
          description: How long a scored answer counts as data.
          type: integer
          minimum: 1
          maximum: 2678400
        scores_to:
          description: Destinations that the operator has configured, for the scores of traces.
          type: array
          items:
            description: Letters, digits, `_`, `.` and `-`.
            type: string
            maxLength: 100
            pattern: ^\w[\w.-]*$(?!\n)
          maxItems: 5
      required: []
      additionalProperties: false
    MonitorPage:
      title: MonitorPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Monitor'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    MonitorState:
      title: MonitorState
      description: How a monitor stands now. `status` is that of its worst metric, and `healthy` is true only if that is `ok`.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        status:
          enum:
          - alerting
          - no_data
          - ok
          - warming_up
        healthy:
          type: boolean
        metrics:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/MetricState'
        today:
          $ref: '#/components/schemas/Day'
        problem:
          description: Why the latest answers could not be judged, or cannot be held to a threshold.
          anyOf:
          - type: string
          - type: 'null'
        traces:
          description: Today's traces.
          $ref: '#/components/schemas/TraceCounts'
        destinations:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/DestinationState'
        coded_problem:
          description: The same reason, with its code and values.
          anyOf:
          - $ref: '#/components/schemas/Message'
          - type: 'null'
      required:
      - id
      - name
      - status
      - healthy
      - metrics
      - today
      - problem
    Needed:
      title: Needed
      description: How many more answers to draw, and about how many labels from each annotator that makes.
      type: object
      properties:
        answers:
          type: integer
        labels:
          type: integer
      required:
      - answers
      - labels
    NewApiKey:
      title: NewApiKey
      description: A key with its secret, which is shown this once.
      type: object
      properties:
        id:
          type: string
        project_id:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        role:
          $ref: '#/components/schemas/Role'
        created_at:
          type: string
        revoked_at:
          anyOf:
          - type: string
          - type: 'null'
        key:
          type: string
      required:
      - id
      - project_id
      - name
      - role
      - created_at
      - revoked_at
      - key
    NewBaseline:
      title: NewBaseline
      description: 'A baseline to set: a name for a run, within that run''s system. Earlier choices stay on record.'
      type: object
      properties:
        run:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        name:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          description: 'Default: `"default"`.'
      required:
      - run
      additionalProperties: false
    NewBudget:
      title: NewBudget
      description: What the project may spend in a calendar month, in UTC. Null lifts the limit.
      type: object
      properties:
        monthly_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required:
      - monthly_usd
      additionalProperties: false
    NewCascade:
      title: NewCascade
      description: A cheap judge in front of an expensive one, each pinned at its present version.
      type: object
      properties:
        kind:
          enum:
          - cascade
        screen:
          description: 'A judge, named as in a run: `rule`, `openai:MODEL`, `NAME@2`, ...'
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        expert:
          description: 'A judge, named as in a run: `rule`, `openai:MODEL`, `NAME@2`, ...'
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        share:
          description: 'The least chance that `expert` sees an answer. Default: `0.2`.'
          type: number
          minimum: 0.01
          maximum: 1
        escalate:
          description: 'What `expert` sees most of: answers that `screen` is unsure of, or all that it finds fault with. Default:
            `"unsure"`.'
          enum:
          - flagged
          - unsure
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
      required:
      - kind
      - screen
      - expert
      - name
      additionalProperties: false
    NewLlmJudge:
      title: NewLlmJudge
      description: A model of one of the operator's providers. The provider `decisions` is the decisions endpoint of `openai`.
      type: object
      properties:
        kind:
          enum:
          - llm
        provider:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        model:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        effort:
          description: By default `low`, if the model is known to take it.
          anyOf:
          - enum:
            - high
            - low
            - max
            - medium
            - minimal
            - none
            - xhigh
          - type: 'null'
        guidance:
          anyOf:
          - description: What "supported" means in this domain.
            type: string
            maxLength: 8000
          - type: 'null'
        window:
          anyOf:
          - description: The most input tokens in a call. Longer sources are narrowed.
            type: integer
            minimum: 1000
            maximum: 1000000
          - type: 'null'
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
      required:
      - kind
      - provider
      - model
      - name
      additionalProperties: false
    NewMonitor:
      title: NewMonitor
      description: 'A monitor''s settings.


        The thresholds and the way of scoring are fixed for the monitor''s life. Only an upgrade changes its judge.'
      type: object
      properties:
        name:
          description: Letters, digits, `_`, `.` and `-`.
          examples:
          - support-bot
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
        thresholds:
          description: A floor for each metric, or a ceiling where lower is better.
          examples:
          - faithfulness: 0.8
            citation_hallucination: 0.05
          type: object
          additionalProperties:
            type: number
            minimum: 0.001
            maximum: 0.999
          minProperties: 1
        judge:
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        sample_rate:
          description: 'Each answer''s chance of being scored. Default: `1.0`.'
          type: number
          exclusiveMinimum: 0
          maximum: 1
        daily_answers:
          description: 'The most answers scored in a day, in UTC. Default: `10000`.'
          type: integer
          minimum: 0
          maximum: 100000000
        daily_budget_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        stale_after_seconds:
          description: 'How long a scored answer counts as data. Default: `3600`.'
          type: integer
          minimum: 1
          maximum: 2678400
        check_urls:
          type: boolean
          description: 'Default: `false`.'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
        scores_to:
          description: Destinations that the operator has configured, for the scores of traces.
          type: array
          items:
            description: Letters, digits, `_`, `.` and `-`.
            type: string
            maxLength: 100
            pattern: ^\w[\w.-]*$(?!\n)
          maxItems: 5
      required:
      - name
      - thresholds
      additionalProperties: false
    NewPairwise:
      title: NewPairwise
      description: 'What to judge pairwise: two runs, on the questions that they share, or the pairs themselves.'
      type: object
      properties:
        judge:
          description: An LLM judge.
          examples:
          - openai:gpt-6-luna
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        run_a:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        run_b:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        pair_by:
          description: 'Use `id` where one question is asked of many different documents. Default: `"question"`.'
          enum:
          - id
          - question
        pairs:
          description: From 1 to 10,000 pairs.
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/PostedPair'
          - type: 'null'
        cache:
          type: boolean
          description: 'Default: `true`.'
        budget_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required:
      - judge
      additionalProperties: false
    NewPanel:
      title: NewPanel
      description: Judges that vote, each pinned at its present version.
      type: object
      properties:
        kind:
          enum:
          - panel
        members:
          type: array
          items:
            description: 'A judge, named as in a run: `rule`, `openai:MODEL`, `NAME@2`, ...'
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          maxItems: 9
          minItems: 2
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
      required:
      - kind
      - members
      - name
      additionalProperties: false
    NewPolicy:
      title: NewPolicy
      description: A policy to save. Saving under a name that exists adds a version, unless nothing changed.
      type: object
      properties:
        rules:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
          maxItems: 100
        default_rules:
          description: 'Keep the default margin of each metric that `rules` gives none for the whole run. Default: `true`.'
          type: boolean
        method:
          description: '`point` compares the plain difference with the margin. Default: `"bounds"`.'
          enum:
          - bounds
          - point
        confidence:
          description: 'The confidence of each one-sided bound. Default: `0.95`.'
          type: number
          minimum: 0.8
          maximum: 0.999
        min_questions:
          description: 'On this many questions, a metric passes if none of them got worse. Default: `60`.'
          type: integer
          minimum: 1
          maximum: 10000000
        on_inconclusive:
          description: 'The exit code when there are too few answers to tell: 0, 1 or 3. Default: `"inconclusive"`.'
          enum:
          - fail
          - inconclusive
          - pass
        waivable:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Condition'
          - type: 'null'
        pair_by:
          description: 'Use `id` where one question is asked of many different documents. Default: `"question"`.'
          enum:
          - id
          - question
        files_may_loosen:
          description: 'In `default`: a submitter''s policy file may pass what this policy does not.'
          type: boolean
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
      required:
      - name
      additionalProperties: false
    NewProject:
      title: NewProject
      description: A project that was just made, with its first admin key.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        created_at:
          type: string
        admin_key:
          $ref: '#/components/schemas/NewApiKey'
      required:
      - id
      - name
      - created_at
      - admin_key
    NewRegressionSet:
      title: NewRegressionSet
      description: A run whose questions are to be frozen, under a name that is not yet taken.
      type: object
      properties:
        name:
          description: Letters, digits, `_`, `.` and `-`.
          type: string
          maxLength: 100
          pattern: ^\w[\w.-]*$(?!\n)
        run:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
      required:
      - name
      - run
      additionalProperties: false
    NewWebhook:
      title: NewWebhook
      description: An endpoint, and the events to send to it.
      type: object
      properties:
        url:
          type: string
          maxLength: 8192
        events:
          type: array
          items:
            enum:
            - gate.decided
            - monitor.alerted
            - monitor.recovered
            - monitor.went_quiet
            - run.finished
          minItems: 1
      required:
      - url
      additionalProperties: false
    Obstacle:
      title: Obstacle
      description: 'A condition that keeps this gate from passing, unless it is waived.


        `waiver` is the reason given for waiving it, until that text is erased.'
      type: object
      properties:
        condition:
          $ref: '#/components/schemas/Condition'
        detail:
          type: string
        waived:
          type: boolean
        waiver:
          anyOf:
          - type: string
          - type: 'null'
        causes:
          type: array
          items:
            $ref: '#/components/schemas/Cause'
      required:
      - condition
      - detail
      - waived
    OtlpError:
      title: OtlpError
      description: 'An error as OTLP asks for it: a google.rpc.Status.'
      type: object
      properties:
        message:
          type: string
      required:
      - message
    OtlpResource:
      title: OtlpResource
      type: object
      properties:
        attributes:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/KeyValue'
          - type: 'null'
      required: []
    OtlpSpan:
      title: OtlpSpan
      type: object
      properties:
        traceId:
          description: '32 hex digits. Default: `""`.'
          type: string
        spanId:
          description: '16 hex digits. Default: `""`.'
          type: string
        parentSpanId:
          anyOf:
          - type: string
          - type: 'null'
        flags:
          anyOf:
          - type: integer
          - type: 'null'
        startTimeUnixNano:
          anyOf:
          - type: integer
          - type: string
          - type: 'null'
        attributes:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/KeyValue'
          - type: 'null'
        status:
          anyOf:
          - $ref: '#/components/schemas/OtlpSpanStatus'
          - type: 'null'
      required: []
    OtlpSpanStatus:
      title: OtlpSpanStatus
      type: object
      properties:
        code:
          anyOf:
          - type: integer
          - type: string
          - type: 'null'
      required: []
    PairAgreement:
      title: PairAgreement
      description: 'Cohen''s kappa of two annotators: on the three labels, and on SUPPORTED against the rest.'
      type: object
      properties:
        first:
          type: string
        second:
          type: string
        tasks:
          type: integer
        kappa:
          $ref: '#/components/schemas/Metric'
        binary_kappa:
          $ref: '#/components/schemas/Metric'
      required:
      - first
      - second
      - tasks
      - kappa
      - binary_kappa
    PairText:
      title: PairText
      description: The erasable part of a pair. Its JSON is hashed, so a field that is not given is left out.
      type: object
      properties:
        claim:
          type: string
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Passage'
        question:
          anyOf:
          - type: string
          - type: 'null'
        context:
          description: 'The headings, lead-in and parent items above the statement, outermost first. Default: `[]`.'
          type: array
          items:
            type: string
      required:
      - claim
      - sources
    Pairing:
      title: Pairing
      description: How answers were matched. `questions` counts those that every run has scored; `notes` name what was left
        out.
      type: object
      properties:
        method:
          enum:
          - id
          - mixed
          - question
          - unpaired
        questions:
          type: integer
        notes:
          type: array
          items:
            type: string
        coded_notes:
          description: The same notes, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - method
      - questions
      - notes
    Pairwise:
      title: Pairwise
      description: A pairwise run. Its id is that of its `run`, which is cancelled, resumed and retried as any other.
      type: object
      properties:
        id:
          type: string
        run:
          $ref: '#/components/schemas/Run'
        run_a:
          anyOf:
          - type: string
          - type: 'null'
        run_b:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - run
      - run_a
      - run_b
    PairwisePage:
      title: PairwisePage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Pairwise'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    PairwiseReport:
      title: PairwiseReport
      description: Figures over the judged pairs. `longer_wins` is over those with an overall winner and unequal lengths.
      type: object
      properties:
        pairs:
          type: integer
        judged:
          type: integer
        unjudged:
          type: integer
        complete:
          type: boolean
        criteria:
          type: object
          propertyNames:
            enum:
            - completeness
            - concision
            - correctness
            - overall
            - safety
          additionalProperties:
            $ref: '#/components/schemas/Contest'
        longer_wins:
          $ref: '#/components/schemas/Metric'
        safety_pass_a:
          $ref: '#/components/schemas/Metric'
        safety_pass_b:
          $ref: '#/components/schemas/Metric'
        people:
          anyOf:
          - $ref: '#/components/schemas/PeopleAgreement'
          - type: 'null'
        slices:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/PairwiseSlice'
      required:
      - pairs
      - judged
      - unjudged
      - complete
      - criteria
      - longer_wins
      - safety_pass_a
      - safety_pass_b
      - people
      - slices
    PairwiseResult:
      title: PairwiseResult
      description: A pairwise run with its report, which covers the pairs judged so far.
      type: object
      properties:
        id:
          type: string
        run:
          $ref: '#/components/schemas/Run'
        run_a:
          anyOf:
          - type: string
          - type: 'null'
        run_b:
          anyOf:
          - type: string
          - type: 'null'
        report:
          $ref: '#/components/schemas/PairwiseReport'
        cost:
          $ref: '#/components/schemas/Cost'
      required:
      - id
      - run
      - run_a
      - run_b
      - report
      - cost
    PairwiseSlice:
      title: PairwiseSlice
      description: The overall result, and the agreement with people, on the pairs that share one value of a tag.
      type: object
      properties:
        overall:
          $ref: '#/components/schemas/Contest'
        agreement:
          $ref: '#/components/schemas/Metric'
      required:
      - overall
      - agreement
    PanelSpec:
      title: PanelSpec
      description: Judges that vote. SUPPORTED needs more than half of them.
      type: object
      properties:
        kind:
          enum:
          - panel
        members:
          type: array
          items:
            $ref: '#/components/schemas/JudgeVersion'
      required:
      - kind
      - members
    PartRequest:
      title: PartRequest
      description: More items for an open run. A last part may be empty.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/PostedItem'
        format:
          description: Each item holds this vendor's own `response`.
          anyOf:
          - enum:
            - anthropic
            - azure
            - bedrock
            - cohere
            - gemini
            - openai
            - perplexity
          - type: 'null'
        open:
          description: 'More parts will follow. The run ends only after a part that is not open. Default: `false`.'
          type: boolean
      required:
      - items
      additionalProperties: false
    PartialSuccess:
      title: PartialSuccess
      type: object
      properties:
        rejectedSpans:
          description: A count, which OTLP writes as a string.
          type: string
        errorMessage:
          type: string
      required:
      - rejectedSpans
      - errorMessage
    Passage:
      title: Passage
      description: One source of a gold pair.
      type: object
      properties:
        text:
          type: string
          maxLength: 1000000
          pattern: \S
        title:
          anyOf:
          - type: string
            maxLength: 8192
          - type: 'null'
      required:
      - text
    PeopleAgreement:
      title: PeopleAgreement
      description: The judge's overall choice against people's. `confusion` counts pairs by people's side, then the judge's.
      type: object
      properties:
        accuracy:
          $ref: '#/components/schemas/Metric'
        accuracy_where_people_chose:
          $ref: '#/components/schemas/Metric'
        kappa:
          $ref: '#/components/schemas/Metric'
        confusion:
          type: object
          propertyNames:
            enum:
            - A
            - B
            - TIE
          additionalProperties:
            type: object
            propertyNames:
              enum:
              - A
              - B
              - TIE
            additionalProperties:
              type: integer
        people_prefer_longer:
          $ref: '#/components/schemas/Metric'
      required:
      - accuracy
      - accuracy_where_people_chose
      - kappa
      - confusion
      - people_prefer_longer
    Policy:
      title: Policy
      description: The rules that a run must meet to pass a gate.
      type: object
      properties:
        rules:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
          maxItems: 100
        default_rules:
          description: 'Keep the default margin of each metric that `rules` gives none for the whole run. Default: `true`.'
          type: boolean
        method:
          description: '`point` compares the plain difference with the margin. Default: `"bounds"`.'
          enum:
          - bounds
          - point
        confidence:
          description: 'The confidence of each one-sided bound. Default: `0.95`.'
          type: number
          minimum: 0.8
          maximum: 0.999
        min_questions:
          description: 'On this many questions, a metric passes if none of them got worse. Default: `60`.'
          type: integer
          minimum: 1
          maximum: 10000000
        on_inconclusive:
          description: 'The exit code when there are too few answers to tell: 0, 1 or 3. Default: `"inconclusive"`.'
          enum:
          - fail
          - inconclusive
          - pass
        waivable:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Condition'
          - type: 'null'
        pair_by:
          description: 'Use `id` where one question is asked of many different documents. Default: `"question"`.'
          enum:
          - id
          - question
        files_may_loosen:
          description: 'In `default`: a submitter''s policy file may pass what this policy does not.'
          type: boolean
      required: []
      additionalProperties: false
    PolicyFile:
      title: PolicyFile
      description: A policy that comes with the request, as from a file in a repository.
      type: object
      properties:
        name:
          examples:
          - release.yaml
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        policy:
          $ref: '#/components/schemas/Policy'
      required:
      - name
      - policy
      additionalProperties: false
    PolicyFileRecord:
      title: PolicyFileRecord
      description: 'A policy file as it was applied: with every rule written out, and only the waivers that the project allows.'
      type: object
      properties:
        name:
          type: string
        sha256:
          description: The SHA-256 of `policy` as canonical JSON (RFC 8785).
          type: string
        policy:
          $ref: '#/components/schemas/Policy'
        within:
          description: The project's `default` policy at the time, as `NAME@VERSION`.
          type: string
        may_loosen:
          description: Whether the file was allowed to pass what that policy does not.
          type: boolean
        overruled:
          description: That policy gave a worse decision than the file, and so decided.
          type: boolean
      required:
      - name
      - sha256
      - policy
      - within
      - may_loosen
      - overruled
    PolicyVersion:
      title: PolicyVersion
      description: 'An immutable policy, with every rule written out. The built-in default is version 0.


        So is a policy file, whose `name` is `file:` and the file''s name, and whose `id` is `file:` and its SHA-256.'
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        version:
          type: integer
        policy:
          $ref: '#/components/schemas/Policy'
        created_by:
          anyOf:
          - type: string
          - type: 'null'
        created_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - name
      - version
      - policy
    PolicyVersionPage:
      title: PolicyVersionPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/PolicyVersion'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    PostedCitation:
      title: PostedCitation
      description: A span of the answer that cites a source, in code points, end exclusive.
      type: object
      properties:
        start:
          type: integer
          minimum: 0
        end:
          type: integer
          minimum: 0
        source_id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
      required:
      - start
      - end
      - source_id
    PostedGoldPair:
      title: PostedGoldPair
      description: A claim, the text that it is checked against, and the right label. Several sources are taken together.
      type: object
      properties:
        claim:
          type: string
          maxLength: 100000
          pattern: \S
        source:
          anyOf:
          - type: string
            maxLength: 1000000
            pattern: \S
          - type: array
            items:
              anyOf:
              - type: string
                maxLength: 1000000
                pattern: \S
              - $ref: '#/components/schemas/Passage'
            maxItems: 200
            minItems: 1
        label:
          $ref: '#/components/schemas/Label'
        id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
        question:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        tags:
          anyOf:
          - type: object
            propertyNames:
              maxLength: 512
              minLength: 1
            additionalProperties:
              anyOf:
              - type: string
                maxLength: 512
              - type: integer
              - type: boolean
            maxProperties: 32
          - type: 'null'
        hard:
          description: 'Chosen for being difficult, not at random. Default: `false`.'
          type: boolean
        group:
          description: Pairs of one group, such as one answer, are one cluster.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
          - type: 'null'
        context:
          description: The headings, lead-in and parent items above the claim, outermost first.
          anyOf:
          - type: string
            maxLength: 8192
          - type: array
            items:
              type: string
              maxLength: 8192
            maxItems: 32
          - type: 'null'
      required:
      - claim
      - source
      - label
    PostedItem:
      title: PostedItem
      description: 'One answer with its sources. Give `citations` in place of inline markers.


        These are the usual names and types. Whatever a JSON file may hold is taken too: the field names of Ragas, DeepEval

        and ALCE, and a chat message or a list of them as the `answer` or the `question`. An item that has both `answer`

        and `sources` is read by the names here alone.'
      type: object
      properties:
        answer:
          type: string
          maxLength: 100000
        sources:
          type: array
          items:
            anyOf:
            - type: string
              maxLength: 1000000
            - $ref: '#/components/schemas/PostedSource'
          maxItems: 200
        id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
        question:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        citations:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/PostedCitation'
            maxItems: 10000
          - type: 'null'
        reference:
          description: A known good answer.
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        should_abstain:
          description: Whether the right response is to refuse.
          anyOf:
          - type: boolean
          - type: 'null'
        tags:
          anyOf:
          - type: object
            propertyNames:
              maxLength: 512
              minLength: 1
            additionalProperties:
              anyOf:
              - type: string
                maxLength: 512
              - type: integer
                minimum: -9223372036854775808
                maximum: 9223372036854775807
              - type: boolean
            maxProperties: 32
          - type: 'null'
        abstained:
          description: Whether the system refused, if it reports that. Otherwise the answer tells.
          anyOf:
          - type: boolean
          - type: 'null'
      required:
      - answer
      - sources
    PostedPair:
      title: PostedPair
      description: Two answers to one question. Give `winner`, the side that people preferred, to measure the judge.
      type: object
      properties:
        answer_a:
          type: string
          maxLength: 100000
        answer_b:
          type: string
          maxLength: 100000
        id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
        question:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        reference_answer:
          anyOf:
          - type: string
            maxLength: 100000
          - type: 'null'
        sources:
          type: array
          items:
            type: string
            maxLength: 1000000
          maxItems: 200
        winner:
          anyOf:
          - enum:
            - A
            - B
            - TIE
          - type: 'null'
        group:
          description: Related pairs count as one in intervals. By default, the question.
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
        stratum:
          description: Short for a tag of this name.
          anyOf:
          - type: string
            maxLength: 512
          - type: 'null'
        lang:
          description: Short for a tag of this name.
          anyOf:
          - type: string
            maxLength: 512
          - type: 'null'
        tags:
          type: object
          propertyNames:
            maxLength: 512
            minLength: 1
          additionalProperties:
            anyOf:
            - type: string
              maxLength: 512
            - type: integer
              minimum: -9223372036854775808
              maximum: 9223372036854775807
            - type: boolean
          maxProperties: 32
      required:
      - answer_a
      - answer_b
    PostedSource:
      title: PostedSource
      description: 'A retrieved passage. Without an id it is numbered by its position, from "1". Without text it is not checked.


        Chunks of one document may share an id. A document as LangChain, LlamaIndex, Haystack or OpenInference serialises

        it is taken too. An object with fields of its own and none of text is a record, whose JSON is the text.'
      type: object
      properties:
        id:
          anyOf:
          - type: string
            maxLength: 512
            minLength: 1
          - type: integer
            minimum: -9223372036854775808
            maximum: 9223372036854775807
          - type: 'null'
        text:
          anyOf:
          - type: string
            maxLength: 1000000
          - type: 'null'
        url:
          anyOf:
          - type: string
            maxLength: 8192
          - type: 'null'
        title:
          anyOf:
          - type: string
            maxLength: 8192
          - type: 'null'
        clipped:
          description: The text is only a quote from what the model read, so what it lacks is unchecked.
          anyOf:
          - type: boolean
          - type: 'null'
      required: []
    PredictedPair:
      title: PredictedPair
      description: A pair's gold label and the judge's, which is null if the pair is unjudged.
      type: object
      properties:
        id:
          type: string
        label:
          $ref: '#/components/schemas/Label'
        predicted:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
      required:
      - id
      - label
      - predicted
    Preference:
      title: Preference
      description: One pair, judged in both orders. Lengths are in characters, and `people` is the side that people preferred.
      type: object
      properties:
        a_first:
          $ref: '#/components/schemas/Ballot'
        b_first:
          $ref: '#/components/schemas/Ballot'
        a_length:
          type: integer
        b_length:
          type: integer
        people:
          anyOf:
          - enum:
            - A
            - B
            - TIE
          - type: 'null'
      required:
      - a_first
      - b_first
      - a_length
      - b_length
    Preview:
      title: Preview
      description: How a batch would be read. `counts` and `warnings` cover all of it, and `items` only its start.
      type: object
      properties:
        counts:
          $ref: '#/components/schemas/PreviewCounts'
        columns:
          description: The file's own name for each field that was read.
          type: object
          additionalProperties:
            type: string
        warnings:
          type: array
          items:
            type: string
        items:
          type: array
          items:
            $ref: '#/components/schemas/PreviewItem'
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - counts
      - columns
      - warnings
      - items
    PreviewCitation:
      title: PreviewCitation
      type: object
      properties:
        source_id:
          type: string
        status:
          enum:
          - no_text
          - ok
          - unknown_source
      required:
      - source_id
      - status
    PreviewCounts:
      title: PreviewCounts
      type: object
      properties:
        items:
          type: integer
          description: 'Default: `0`.'
        statements:
          type: integer
          description: 'Default: `0`.'
        cited_statements:
          type: integer
          description: 'Default: `0`.'
        citations:
          type: integer
          description: 'Default: `0`.'
        unknown_citations:
          type: integer
          description: 'Default: `0`.'
        no_text_citations:
          type: integer
          description: 'Default: `0`.'
        sources:
          type: integer
          description: 'Default: `0`.'
        refusals:
          type: integer
          description: 'Default: `0`.'
        empty_answers:
          type: integer
          description: 'Default: `0`.'
      required: []
    PreviewItem:
      title: PreviewItem
      description: One answer as it was read.
      type: object
      properties:
        id:
          type: string
        question:
          anyOf:
          - type: string
          - type: 'null'
        answer:
          type: string
        refusal:
          anyOf:
          - enum:
            - partial
            - whole
          - type: 'null'
        statements:
          type: array
          items:
            $ref: '#/components/schemas/PreviewStatement'
        set_aside:
          type: array
          items:
            $ref: '#/components/schemas/SetAside'
        stray:
          description: Markers of no source that stand outside every statement.
          type: array
          items:
            type: string
        sources:
          type: array
          items:
            $ref: '#/components/schemas/PreviewSource'
        reference:
          anyOf:
          - type: string
          - type: 'null'
        should_abstain:
          anyOf:
          - type: boolean
          - type: 'null'
        tags:
          type: object
          additionalProperties:
            type: string
      required:
      - id
      - question
      - answer
      - refusal
      - statements
      - set_aside
      - stray
      - sources
      - reference
      - should_abstain
      - tags
    PreviewSource:
      title: PreviewSource
      type: object
      properties:
        id:
          type: string
        title:
          anyOf:
          - type: string
          - type: 'null'
        url:
          anyOf:
          - type: string
          - type: 'null'
        characters:
          type: integer
        excerpt:
          type: string
      required:
      - id
      - title
      - url
      - characters
      - excerpt
    PreviewStatement:
      title: PreviewStatement
      description: A statement that was found. `text` is `answer[start:end]`, and `claim` is what a judge would read.
      type: object
      properties:
        text:
          type: string
        claim:
          type: string
        start:
          type: integer
        end:
          type: integer
        citations:
          type: array
          items:
            $ref: '#/components/schemas/PreviewCitation'
        context:
          description: The headings, lead-in and parent items above the statement, outermost first.
          type: array
          items:
            type: string
      required:
      - text
      - claim
      - start
      - end
      - citations
      - context
    Probe:
      title: Probe
      description: 'A test of one bias of a judge.


        `shift` is the change in the share called SUPPORTED, and `changed` the share of pairs that changed sides.'
      type: object
      properties:
        kind:
          enum:
          - evidence_position
          - length
          - self_preference
          - source_order
          - stability
        outcome:
          enum:
          - found
          - not_found
          - not_tested
        detail:
          type: string
        pairs:
          type: integer
          description: 'Default: `0`.'
        shift:
          anyOf:
          - type: number
          - type: 'null'
        changed:
          anyOf:
          - type: number
          - type: 'null'
        p_value:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - kind
      - outcome
      - detail
    Problem:
      title: Problem
      description: An error, as RFC 9457 problem details. `errors` names each bad item and field.
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
        request_id:
          type: string
        errors:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
        code:
          description: 'Names the cause, and does not change between releases. Default: `""`.'
          type: string
        values:
          description: The names, figures and other messages in `detail`.
          type: object
          additionalProperties:
            anyOf:
            - type: string
            - type: integer
            - type: number
            - type: array
              items:
                anyOf:
                - type: string
                - $ref: '#/components/schemas/Message'
            - $ref: '#/components/schemas/Message'
      required:
      - type
      - title
      - status
      - detail
      - request_id
    Progress:
      title: Progress
      description: One annotator's work. `actor` is the API key, and `last_task` the one most lately labelled.
      type: object
      properties:
        id:
          anyOf:
          - type: string
          - type: 'null'
        actor:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        labelled:
          type: integer
        tasks:
          type: integer
        final:
          type: boolean
        last_task:
          anyOf:
          - type: integer
          - type: 'null'
        left:
          description: Tasks that are neither labelled, nor implied by a label, nor erased.
          type: integer
        late:
          description: 'Handed in after every task had its labels: kept, but not counted.'
          type: boolean
        key_revoked:
          type: boolean
        key_name:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - actor
      - name
      - labelled
      - tasks
      - final
      - last_task
      - left
      - late
      - key_revoked
      - key_name
    Project:
      title: Project
      description: The owner of keys, runs and every other record. Nothing crosses projects.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        created_at:
          type: string
      required:
      - id
      - name
      - created_at
    ProjectRequest:
      title: ProjectRequest
      type: object
      properties:
        name:
          examples:
          - support-bot
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
      required:
      - name
      additionalProperties: false
    ProviderSummary:
      title: ProviderSummary
      description: A provider that the operator has configured. Its address and key are never shown.
      type: object
      properties:
        name:
          type: string
        profile:
          type: string
        concurrency:
          type: integer
        requests_per_minute:
          anyOf:
          - type: integer
          - type: 'null'
        tokens_per_minute:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - name
      - profile
      - concurrency
      - requests_per_minute
      - tokens_per_minute
    ProviderSummaryPage:
      title: ProviderSummaryPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ProviderSummary'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    PublicSigningKey:
      title: PublicSigningKey
      description: A key that signs or signed checkpoints. `handover` is its predecessor's note naming it, unless that was
        lost.
      type: object
      properties:
        key:
          description: A C2SP verifier key. Keep a copy where the operator cannot change it.
          type: string
        handover:
          anyOf:
          - description: A signed note, as in c2sp.org/signed-note.
            type: string
            maxLength: 10000
          - type: 'null'
        created_at:
          type: string
        current:
          type: boolean
      required:
      - key
      - handover
      - created_at
      - current
    PublicSigningKeyPage:
      title: PublicSigningKeyPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/PublicSigningKey'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    Question:
      title: Question
      description: An item without its answer and sources. Add those, and it can be scored.
      type: object
      properties:
        id:
          type: string
        question:
          type: string
        reference:
          anyOf:
          - type: string
          - type: 'null'
        should_abstain:
          anyOf:
          - type: boolean
          - type: 'null'
        tags:
          type: object
          additionalProperties:
            type: string
      required:
      - id
      - question
    QuestionPage:
      title: QuestionPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Question'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    RankedJudge:
      title: RankedJudge
      description: One judge version in a ranking, with how far it is `behind` the first.
      type: object
      properties:
        evaluation:
          $ref: '#/components/schemas/MetaEvaluation'
        scores:
          $ref: '#/components/schemas/JudgeScores'
        behind:
          description: For `kappa`, `f1` and `balanced_accuracy`.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Difference'
      required:
      - evaluation
      - scores
      - behind
    Ranking:
      title: Ranking
      description: 'The judge versions that were measured on one gold version, best kappa first.


        Each is given by its latest meta-evaluation, with unjudged pairs counted as misses.'
      type: object
      properties:
        gold_set:
          type: string
        gold_version:
          type: integer
        gold_version_id:
          type: string
        judges:
          type: array
          items:
            $ref: '#/components/schemas/RankedJudge'
      required:
      - gold_set
      - gold_version
      - gold_version_id
      - judges
    Readiness:
      title: Readiness
      description: Whether the service can store work and do it.
      type: object
      properties:
        status:
          enum:
          - ok
          - unavailable
        database:
          description: PostgreSQL takes connections and writes, and its disk has room.
          type: boolean
        queue:
          type: boolean
        workers:
          description: A worker has been running in the last 30 seconds.
          type: boolean
        problems:
          type: array
          items:
            type: string
      required:
      - status
      - database
      - queue
      - workers
      - problems
    ReadingOptions:
      title: ReadingOptions
      description: How to read a run's answers. The defaults need no tuning.
      type: object
      properties:
        markers:
          description: 'The marker style to read: `auto` (all of them), `none`, `bracket` [1], `footnote` [^1], `superscript`
            ¹, `azure` [doc1], `ragflow` [ID:0], `deepseek` [citation:1], `qwen` [ref_1], `assistants` 【4:0†file】, `chatgpt`
            turn0search3, `graphrag` [Data: Sources (1)], `source` (Source 1), `id` [specs.pdf], `link` [Title](url), `author_year`
            (Lee, 2020) or `parenthesis` (1). Default: `"auto"`.'
          enum:
          - assistants
          - author_year
          - auto
          - azure
          - bracket
          - chatgpt
          - deepseek
          - footnote
          - graphrag
          - id
          - link
          - none
          - parenthesis
          - qwen
          - ragflow
          - source
          - superscript
        index_base:
          description: Read a marker's number as a position in `sources`, counted from here, whatever the sources' ids.
          anyOf:
          - enum:
            - 0
            - 1
          - type: 'null'
        scope:
          description: 'With `paragraph`, a marker also cites the uncited statements that lead up to it in its paragraph or
            list. Default: `"sentence"`.'
          enum:
          - paragraph
          - sentence
      required: []
      additionalProperties: false
    Receipt:
      title: Receipt
      description: What became of a post. Answers that were not sampled, or were over budget, are counted and not stored.
      type: object
      properties:
        received:
          type: integer
        sampled:
          type: integer
        over_budget:
          type: integer
        run_id:
          description: The run that scores the sampled answers.
          anyOf:
          - type: string
          - type: 'null'
        warnings:
          type: array
          items:
            type: string
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - received
      - sampled
      - over_budget
      - run_id
    ReferenceResult:
      title: ReferenceResult
      description: 'The verdicts that rest on an item''s reference.


        `useful_sources` says of each source whether it supports some of the reference, or is null if it is unchecked.'
      type: object
      properties:
        statements:
          type: array
          items:
            $ref: '#/components/schemas/ReferenceStatement'
        useful_sources:
          type: array
          items:
            anyOf:
            - type: boolean
            - type: 'null'
      required:
      - statements
      - useful_sources
    ReferenceStatement:
      title: ReferenceStatement
      description: A statement of the reference, and whether the answer and the sources hold it.
      type: object
      properties:
        text:
          anyOf:
          - type: string
          - type: 'null'
        start:
          type: integer
        end:
          type: integer
        in_answer:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        in_sources:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
      required:
      - text
      - start
      - end
    RegressionSet:
      title: RegressionSet
      description: A run's questions, frozen so that a gate can require them. `questions` counts the items that have one.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        run_id:
          type: string
        questions:
          type: integer
        created_by:
          type: string
        created_at:
          type: string
      required:
      - id
      - name
      - run_id
      - questions
      - created_by
      - created_at
    RegressionSetPage:
      title: RegressionSetPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/RegressionSet'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    RejudgeRequest:
      title: RejudgeRequest
      description: The judge that scores a stored run's answers again, as a new run.
      type: object
      properties:
        judge:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        cache:
          type: boolean
          description: 'Default: `true`.'
        budget_usd:
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required:
      - judge
      additionalProperties: false
    ResourceSpans:
      title: ResourceSpans
      type: object
      properties:
        resource:
          anyOf:
          - $ref: '#/components/schemas/OtlpResource'
          - type: 'null'
        scopeSpans:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/ScopeSpans'
          - type: 'null'
      required: []
    ResumeRequest:
      title: ResumeRequest
      type: object
      properties:
        budget_usd:
          description: A new budget for the run.
          examples:
          - '10.00'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
      required: []
      additionalProperties: false
    Retention:
      title: Retention
      description: How long after a run's end its text is erased. Null, the default, keeps text for ever.
      type: object
      properties:
        days:
          anyOf:
          - examples:
            - 365
            type: integer
            minimum: 1
            maximum: 36500
          - type: 'null'
      required:
      - days
      additionalProperties: false
    RetireRequest:
      title: RetireRequest
      description: Why a gold set is retired.
      type: object
      properties:
        reason:
          type: string
          maxLength: 2000
          pattern: \S
      required:
      - reason
      additionalProperties: false
    Retirement:
      title: Retirement
      description: Who retired a gold set, when and why.
      type: object
      properties:
        by:
          type: string
        at:
          type: string
        reason:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - by
      - at
      - reason
    Role:
      title: Role
      description: 'What a key may do.


        An admin does everything, a submitter posts and reads runs, a reviewer labels, and an auditor only reads.'
      enum:
      - admin
      - auditor
      - reviewer
      - submitter
    Rule:
      title: Rule
      description: 'Limits on one metric, over the whole run, a slice or the worst 5%. Rates run from 0 to 1.


        Floors and ceilings cover all the run''s questions, and use no interval. The baseline''s tags decide what is in a

        slice, and a slice with no answers is inconclusive. `citation_coverage` is refused, since any marker raises it.

        `refusals` counts refusals and blank answers that `should_abstain` does not ask for. `unchecked_citations` is the

        share of citations whose source has no text, and `unchecked_statements` the share of statements left out for that

        reason.'
      type: object
      properties:
        metric:
          examples:
          - faithfulness
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        margin:
          description: How much worse than the baseline it may be. For `statements_per_answer`, as a share of it.
          anyOf:
          - type: number
            minimum: 0
            maximum: 10000
          - type: 'null'
        floor:
          description: The least that the run's own figure may be.
          anyOf:
          - type: number
            minimum: 0
            maximum: 10000
          - type: 'null'
        ceiling:
          description: The most that the run's own figure may be.
          anyOf:
          - type: number
            minimum: 0
            maximum: 10000
          - type: 'null'
        tag:
          description: Apply to each value of this tag, or only to `value`.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        value:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: integer
          - type: boolean
          - type: 'null'
        worst:
          description: 'Apply to each run''s worst 5% of answers. Default: `false`.'
          type: boolean
        optional:
          description: 'Skip the rule where the baseline lacks the metric. Default: `false`.'
          type: boolean
      required:
      - metric
      additionalProperties: false
    RuleResult:
      title: RuleResult
      description: 'The outcome of one limit of a policy.


        `difference` is the run minus the baseline, and `low` and `high` are its one-sided bounds.'
      type: object
      properties:
        name:
          type: string
        metric:
          type: string
        tag:
          anyOf:
          - type: string
          - type: 'null'
        tag_value:
          anyOf:
          - type: string
          - type: 'null'
        worst:
          type: boolean
          description: 'Default: `false`.'
        kind:
          enum:
          - ceiling
          - floor
          - margin
        limit:
          type: number
        outcome:
          enum:
          - fail
          - inconclusive
          - pass
          - skipped
          description: 'Default: `"inconclusive"`.'
        code:
          description: Names the `reason` for programs.
          anyOf:
          - enum:
            - baseline_lacks_metric
            - beyond_limit
            - beyond_margin
            - clearly_worse
            - neither_has_metric
            - no_answers
            - none_worse
            - run_lacks_metric
            - same_answers
            - too_few_answers
            - within_limit
            - within_margin
            - worse_together
          - type: 'null'
        reason:
          type: string
          description: 'Default: `""`.'
        baseline:
          anyOf:
          - type: number
          - type: 'null'
        value:
          anyOf:
          - type: number
          - type: 'null'
        difference:
          anyOf:
          - type: number
          - type: 'null'
        low:
          anyOf:
          - type: number
          - type: 'null'
        high:
          anyOf:
          - type: number
          - type: 'null'
        questions:
          type: integer
          description: 'Default: `0`.'
        more_answers:
          description: About how many more questions would settle it.
          anyOf:
          - type: integer
          - type: 'null'
        worse_questions:
          description: 'Where paired questions failed it: how many got worse, on it or across the rules.'
          anyOf:
          - type: integer
          - type: 'null'
        better_questions:
          description: How many of those questions got better.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - name
      - metric
      - kind
      - limit
    RuleSpec:
      title: RuleSpec
      description: 'The `rule` judge: word overlap, with checks of numbers.'
      type: object
      properties:
        kind:
          enum:
          - rule
        parameters:
          type: object
          additionalProperties:
            type: string
      required:
      - kind
      - parameters
    Ruling:
      title: Ruling
      description: The label that is to settle a disputed task.
      type: object
      properties:
        task:
          type: integer
          minimum: 1
          maximum: 50000
        label:
          $ref: '#/components/schemas/Label'
        note:
          anyOf:
          - type: string
            maxLength: 2000
            pattern: \S
          - type: 'null'
        replaces:
          description: 'To overrule someone else: the label that they gave.'
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
      required:
      - task
      - label
      additionalProperties: false
    Run:
      title: Run
      description: A batch of items, frozen as posted and scored by one judge version.
      type: object
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/RunStatus'
        status_reason:
          description: Why the run is paused, failed or stalled, or what it waits for.
          anyOf:
          - type: string
          - type: 'null'
        counts:
          $ref: '#/components/schemas/RunCounts'
        warnings:
          type: array
          items:
            type: string
        system:
          anyOf:
          - type: string
          - type: 'null'
        version:
          anyOf:
          - type: string
          - type: 'null'
        judge:
          type: string
        judge_version_id:
          type: string
        options:
          $ref: '#/components/schemas/RunOptions'
        purpose:
          enum:
          - meta_eval
          - monitor
          - pairwise
          - scoring
        open:
          type: boolean
        round:
          description: 1, plus the times that unjudged items were retried.
          type: integer
        created_by:
          type: string
        created_at:
          type: string
        finished_at:
          anyOf:
          - type: string
          - type: 'null'
        coded_status_reason:
          description: The same reason, with its code and values.
          anyOf:
          - $ref: '#/components/schemas/Message'
          - type: 'null'
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - id
      - status
      - status_reason
      - counts
      - warnings
      - system
      - version
      - judge
      - judge_version_id
      - options
      - purpose
      - open
      - round
      - created_by
      - created_at
      - finished_at
    RunCounts:
      title: RunCounts
      type: object
      properties:
        items:
          type: integer
        scored:
          type: integer
        unjudged:
          type: integer
      required:
      - items
      - scored
      - unjudged
    RunOptions:
      title: RunOptions
      description: 'How a run is scored.


        With `check_urls`, a check is one GET with 10 seconds and 5 redirects. It reads no body, sends no cookie or

        password, and uses no proxy. Special addresses are refused after each redirect too. A worker has at most 2 checks
        of

        a host under way, 0.2 seconds apart. After 3 timeouts, 429s or 503s in a row it leaves the host alone for a minute,

        and its links are unknown meanwhile. A missing name is dead only if the same resolver finds `example.com`, since a

        closed network would call every outside name missing.


        `batch` and `flex` are refused if none of the judge''s models offers them, and the other members of a panel or

        cascade are called directly. `batch` cannot go with `embedding_model`. It sends up to 1,000 items at a time to each

        model, and the run stays `running` meanwhile.'
      type: object
      properties:
        judge:
          description: '`local`, `rule`, `PROVIDER:MODEL` or a saved judge.'
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        system:
          description: What wrote the answers.
          examples:
          - support-bot
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        version:
          description: That system's version label.
          examples:
          - 2.4.0
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        check_urls:
          description: 'Request each cited URL, to find dead links. Default: `false`.'
          type: boolean
        cache:
          description: 'Reuse verdicts that this judge version gave before. Default: `true`.'
          type: boolean
        budget_usd:
          description: The run pauses at this spend.
          examples:
          - '5.00'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        batch:
          description: 'Use the provider''s batch API: half price, but it can take a day. Default: `false`.'
          type: boolean
        flex:
          description: 'Use OpenAI''s flex tier: half price, but calls can take minutes. Default: `false`.'
          type: boolean
        metrics:
          description: The three dimensions are always scored. By default so are the reference metrics, for items with a `reference`,
            and relevance, with the `local` judge.
          anyOf:
          - type: array
            items:
              enum:
              - answer_relevance
              - citation_hallucination
              - citation_support
              - completeness
              - context_precision
              - context_recall
              - factual_correctness
              - faithfulness
            maxItems: 32
          - type: 'null'
        embedding_model:
          description: '`PROVIDER:MODEL`, for relevance.'
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
      required: []
    RunPage:
      title: RunPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Run'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    RunRequest:
      title: RunRequest
      description: A batch of answers to score.
      type: object
      properties:
        judge:
          description: '`local`, `rule`, `PROVIDER:MODEL` or a saved judge.'
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        system:
          description: What wrote the answers.
          examples:
          - support-bot
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        version:
          description: That system's version label.
          examples:
          - 2.4.0
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        check_urls:
          description: 'Request each cited URL, to find dead links. Default: `false`.'
          type: boolean
        cache:
          description: 'Reuse verdicts that this judge version gave before. Default: `true`.'
          type: boolean
        budget_usd:
          description: The run pauses at this spend.
          examples:
          - '5.00'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        batch:
          description: 'Use the provider''s batch API: half price, but it can take a day. Default: `false`.'
          type: boolean
        flex:
          description: 'Use OpenAI''s flex tier: half price, but calls can take minutes. Default: `false`.'
          type: boolean
        metrics:
          description: The three dimensions are always scored. By default so are the reference metrics, for items with a `reference`,
            and relevance, with the `local` judge.
          anyOf:
          - type: array
            items:
              enum:
              - answer_relevance
              - citation_hallucination
              - citation_support
              - completeness
              - context_precision
              - context_recall
              - factual_correctness
              - faithfulness
            maxItems: 32
          - type: 'null'
        embedding_model:
          description: '`PROVIDER:MODEL`, for relevance.'
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
        items:
          description: From 1 to 10,000 items.
          type: array
          items:
            $ref: '#/components/schemas/PostedItem'
        format:
          description: Each item holds this vendor's own `response`.
          anyOf:
          - enum:
            - anthropic
            - azure
            - bedrock
            - cohere
            - gemini
            - openai
            - perplexity
          - type: 'null'
        open:
          description: 'More parts will follow. The run ends only after a part that is not open. Default: `false`.'
          type: boolean
        file_encoding:
          description: The encoding in which a client read the items from a file. The run's warnings name it, unless it is
            Unicode.
          examples:
          - utf-8
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required:
      - items
    RunStatus:
      title: RunStatus
      description: A run's state. It stays `paused` until someone resumes it, and is `failed` if no item could be judged.
      enum:
      - cancelled
      - completed
      - failed
      - paused
      - queued
      - running
    Sample:
      title: Sample
      description: 'A sample of a run''s answers, and how far its labelling has got.


        `agreement` and `open_disputes` are null for a caller whose own labels can still count.'
      type: object
      properties:
        id:
          type: string
        run_id:
          type: string
        status:
          enum:
          - disputed
          - labelled
          - labelling
        seed:
          type: integer
        strata:
          type: array
          items:
            type: string
        extends:
          anyOf:
          - type: string
          - type: 'null'
        random_items:
          type: integer
        hard_items:
          type: integer
        tasks:
          type: integer
        labels_per_task:
          type: integer
        labelled_by:
          enum:
          - model
          - people
        guideline:
          anyOf:
          - type: string
          - type: 'null'
        annotators:
          type: array
          items:
            $ref: '#/components/schemas/Progress'
        tasks_short_of_labels:
          type: integer
        open_disputes:
          anyOf:
          - type: integer
          - type: 'null'
        agreement:
          anyOf:
          - $ref: '#/components/schemas/Agreement'
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        closed:
          type: boolean
      required:
      - id
      - run_id
      - status
      - seed
      - strata
      - extends
      - random_items
      - hard_items
      - tasks
      - labels_per_task
      - labelled_by
      - guideline
      - annotators
      - tasks_short_of_labels
      - open_disputes
      - agreement
      - created_by
      - created_at
      - name
      - closed
    SampleChange:
      title: SampleChange
      type: object
      properties:
        name:
          anyOf:
          - description: What people call the sample.
            type: string
            maxLength: 200
            pattern: \S
          - type: 'null'
        closed:
          description: A closed sample takes no labels and no rulings.
          anyOf:
          - type: boolean
          - type: 'null'
      required: []
      additionalProperties: false
    SamplePage:
      title: SamplePage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Sample'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    SampleRequest:
      title: SampleRequest
      description: A stratified random sample of a finished run's answers, and any hard cases to label with it.
      type: object
      properties:
        run_id:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        size:
          anyOf:
          - description: 'Answers to draw at random: by default 50, or down to 30 if long.'
            type: integer
            minimum: 0
            maximum: 2000
          - type: 'null'
        strata:
          description: Tags to stratify by.
          examples:
          - - risk
          type: array
          items:
            type: string
            maxLength: 512
            minLength: 1
          maxItems: 8
        seed:
          anyOf:
          - type: integer
            minimum: 0
            maximum: 9007199254740991
          - type: 'null'
        annotators:
          anyOf:
          - description: 'The labels that each task needs: by default 2.'
            type: integer
            minimum: 1
            maximum: 20
          - type: 'null'
        guideline:
          anyOf:
          - description: The instructions that annotators follow.
            type: string
            maxLength: 100000
          - type: 'null'
        labelled_by:
          enum:
          - model
          - people
          description: 'Default: `"people"`.'
        hard_items:
          description: Item ids to add as hard cases.
          type: array
          items:
            type: string
            maxLength: 512
            minLength: 1
          maxItems: 2000
        disagreements:
          description: 'Add up to this many answers on which judges disagreed. Default: `0`.'
          type: integer
          minimum: 0
          maximum: 2000
        other_run_id:
          description: The same items under another judge. Without it, a panel's disputes are used.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        extends:
          description: An earlier sample of this run to add to. Its settings carry over.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        width:
          anyOf:
          - description: 'The wanted width of a 95% interval: by default 0.1, or 10 points.'
            type: number
            minimum: 0.001
            maximum: 1
          - type: 'null'
        name:
          anyOf:
          - description: What people call the sample.
            type: string
            maxLength: 200
            pattern: \S
          - type: 'null'
      required:
      - run_id
      additionalProperties: false
    SampledItem:
      title: SampledItem
      description: An item in a sample. `probability` is its chance of being drawn, or null for a hard case that was added.
      type: object
      properties:
        position:
          type: integer
        id:
          type: string
        stratum:
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
        probability:
          anyOf:
          - type: number
          - type: 'null'
        hard:
          anyOf:
          - enum:
            - by_hand
            - disagreement
          - type: 'null'
        readable:
          description: The positions of its sources that have text.
          type: array
          items:
            type: integer
      required:
      - position
      - id
      - stratum
      - probability
      - hard
      - readable
    SampledItemPage:
      title: SampledItemPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/SampledItem'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    ScopeSpans:
      title: ScopeSpans
      type: object
      properties:
        spans:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/OtlpSpan'
          - type: 'null'
      required: []
    Scorecard:
      title: Scorecard
      description: A run's metrics, their uncertainty, and how far its judge can be trusted.
      type: object
      properties:
        faithfulness:
          $ref: '#/components/schemas/Metric'
        citation_support:
          $ref: '#/components/schemas/CitationSupport'
        citation_hallucination:
          $ref: '#/components/schemas/Metric'
        hallucination_parts:
          $ref: '#/components/schemas/HallucinationParts'
        abstention:
          $ref: '#/components/schemas/Abstention'
        answer_relevance:
          $ref: '#/components/schemas/Metric'
        completeness:
          $ref: '#/components/schemas/Metric'
        factual_correctness:
          $ref: '#/components/schemas/Metric'
        context_recall:
          $ref: '#/components/schemas/Metric'
        context_precision:
          $ref: '#/components/schemas/Metric'
        counts:
          $ref: '#/components/schemas/Counts'
        added_metrics:
          description: Metrics without a field of their own, by name. One that is newer than the scorecard or its results
            is left out, and so is this field if it would be empty.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Metric'
        complete:
          description: False if any item is pending or unjudged, or yet to come.
          type: boolean
        diagnoses:
          type: object
          additionalProperties:
            type: integer
        languages:
          type: object
          additionalProperties:
            type: integer
        slices:
          type: array
          items:
            $ref: '#/components/schemas/Slice'
        unsliced_tags:
          description: Tags with too many values to slice by.
          type: array
          items:
            type: string
        worst:
          $ref: '#/components/schemas/Worst'
        run_id:
          type: string
        revision:
          description: From 1. A run that has not ended gives a provisional revision 0.
          type: integer
        round:
          type: integer
        cut_short:
          description: The run was cancelled, or still expects more parts.
          type: boolean
        created_at:
          type: string
        judge:
          type: string
        judge_version_id:
          type: string
        trust:
          $ref: '#/components/schemas/Trust'
        cost:
          $ref: '#/components/schemas/Cost'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
        links_checked:
          type: boolean
        warnings:
          type: array
          items:
            type: string
        corrected:
          anyOf:
          - $ref: '#/components/schemas/Corrected'
          - type: 'null'
      required:
      - faithfulness
      - citation_support
      - citation_hallucination
      - hallucination_parts
      - abstention
      - answer_relevance
      - completeness
      - factual_correctness
      - context_recall
      - context_precision
      - counts
      - complete
      - diagnoses
      - languages
      - slices
      - unsliced_tags
      - worst
      - run_id
      - revision
      - round
      - cut_short
      - created_at
      - judge
      - judge_version_id
      - trust
      - cost
      - reading
      - links_checked
      - warnings
    ScoredRun:
      title: ScoredRun
      description: A run that has ended, with its scorecard and every item in order.
      type: object
      properties:
        run:
          $ref: '#/components/schemas/Run'
        scorecard:
          $ref: '#/components/schemas/Scorecard'
        items:
          type: array
          items:
            $ref: '#/components/schemas/ItemResult'
      required:
      - run
      - scorecard
      - items
    Scores:
      title: Scores
      description: All that follows from a run's labels alone.
      type: object
      properties:
        faithfulness:
          $ref: '#/components/schemas/Metric'
        citation_support:
          $ref: '#/components/schemas/CitationSupport'
        citation_hallucination:
          $ref: '#/components/schemas/Metric'
        hallucination_parts:
          $ref: '#/components/schemas/HallucinationParts'
        abstention:
          $ref: '#/components/schemas/Abstention'
        answer_relevance:
          $ref: '#/components/schemas/Metric'
        completeness:
          $ref: '#/components/schemas/Metric'
        factual_correctness:
          $ref: '#/components/schemas/Metric'
        context_recall:
          $ref: '#/components/schemas/Metric'
        context_precision:
          $ref: '#/components/schemas/Metric'
        counts:
          $ref: '#/components/schemas/Counts'
        added_metrics:
          description: Metrics without a field of their own, by name. One that is newer than the scorecard or its results
            is left out, and so is this field if it would be empty.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Metric'
        complete:
          description: False if any item is pending or unjudged, or yet to come.
          type: boolean
        diagnoses:
          type: object
          additionalProperties:
            type: integer
        languages:
          type: object
          additionalProperties:
            type: integer
        slices:
          type: array
          items:
            $ref: '#/components/schemas/Slice'
        unsliced_tags:
          description: Tags with too many values to slice by.
          type: array
          items:
            type: string
        worst:
          $ref: '#/components/schemas/Worst'
      required:
      - faithfulness
      - citation_support
      - citation_hallucination
      - hallucination_parts
      - abstention
      - answer_relevance
      - completeness
      - factual_correctness
      - context_recall
      - context_precision
      - counts
      - complete
      - diagnoses
      - languages
      - slices
      - unsliced_tags
      - worst
    SetAside:
      title: SetAside
      description: A part of the answer that is no statement, with the reason. `text` is `answer[start:end]`, or null if erased.
      type: object
      properties:
        text:
          anyOf:
          - type: string
          - type: 'null'
        start:
          type: integer
        end:
          type: integer
        reason:
          enum:
          - code
          - courtesy
          - heading
          - lead_in
          - markup
          - reasoning
          - reference_list
          - refusal
      required:
      - text
      - start
      - end
      - reason
    SettleRequest:
      title: SettleRequest
      type: object
      properties:
        settlements:
          type: array
          items:
            $ref: '#/components/schemas/Ruling'
          maxItems: 1000
          minItems: 1
        annotator:
          description: 'For an admin who enters someone else''s work: that person''s name.'
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required:
      - settlements
      additionalProperties: false
    Settlement:
      title: Settlement
      description: The label that settled a dispute, and who gave it.
      type: object
      properties:
        label:
          $ref: '#/components/schemas/Label'
        actor:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        at:
          type: string
      required:
      - label
      - actor
      - name
      - note
      - at
    SheetReport:
      title: SheetReport
      description: An annotator's progress after a sheet came back, with the tasks that it added, changed and left out.
      type: object
      properties:
        id:
          anyOf:
          - type: string
          - type: 'null'
        actor:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        labelled:
          type: integer
        tasks:
          type: integer
        final:
          type: boolean
        last_task:
          anyOf:
          - type: integer
          - type: 'null'
        left:
          description: Tasks that are neither labelled, nor implied by a label, nor erased.
          type: integer
        late:
          description: 'Handed in after every task had its labels: kept, but not counted.'
          type: boolean
        key_revoked:
          type: boolean
        key_name:
          anyOf:
          - type: string
          - type: 'null'
        added:
          type: array
          items:
            type: integer
        changed:
          type: array
          items:
            type: integer
        kept:
          description: The sheet differs from a newer label, which was kept.
          type: array
          items:
            type: integer
        missing:
          type: array
          items:
            type: integer
      required:
      - id
      - actor
      - name
      - labelled
      - tasks
      - final
      - last_task
      - left
      - late
      - key_revoked
      - key_name
      - added
      - changed
      - kept
      - missing
    ShownPair:
      title: ShownPair
      description: A gold pair. `text` is null once it is erased.
      type: object
      properties:
        id:
          type: string
        label:
          $ref: '#/components/schemas/Label'
        hard:
          type: boolean
        language:
          enum:
          - en
          - other
          - zh
        tags:
          type: object
          additionalProperties:
            type: string
        group:
          type: integer
        text:
          anyOf:
          - $ref: '#/components/schemas/PairText'
          - type: 'null'
      required:
      - id
      - label
      - hard
      - language
      - tags
      - group
      - text
    ShownPairPage:
      title: ShownPairPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ShownPair'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    ShownTask:
      title: ShownTask
      description: 'A task for an annotator: do these sources support the statement?


        `label` is the caller''s own. The text is null once erased.'
      type: object
      properties:
        id:
          type: integer
        claim:
          anyOf:
          - type: string
          - type: 'null'
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Source'
        question:
          anyOf:
          - type: string
          - type: 'null'
        answer:
          anyOf:
          - type: string
          - type: 'null'
        start:
          type: integer
        end:
          type: integer
        label:
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        context:
          description: 'The headings, lead-in and parent items above the statement, outermost first. Default: `[]`.'
          type: array
          items:
            type: string
        implied_by:
          description: A task whose fewer sources support the statement, which makes this one SUPPORTED.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - id
      - claim
      - sources
      - question
      - answer
      - start
      - end
      - label
    ShownTaskPage:
      title: ShownTaskPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ShownTask'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    SignedCheckpoint:
      title: SignedCheckpoint
      description: 'The signed size and root of a project''s log. Keep `note`: with it, a later cut or rewrite shows.'
      type: object
      properties:
        size:
          type: integer
        root:
          description: SHA-256, in hex.
          type: string
        note:
          description: A signed note, as in c2sp.org/signed-note.
          type: string
          maxLength: 10000
        signed_at:
          type: string
      required:
      - size
      - root
      - note
      - signed_at
    SignedCheckpointPage:
      title: SignedCheckpointPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/SignedCheckpoint'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    Signoff:
      title: Signoff
      description: A sign-off on record. `name`, `note` and `waiver` are null once erased; `waived` lasts.
      type: object
      properties:
        id:
          type: string
        subject:
          type: string
        revision:
          anyOf:
          - type: integer
          - type: 'null'
        trust:
          description: The judge's status on the signed scorecard.
          anyOf:
          - enum:
            - failed
            - unvalidated
            - validated
          - type: 'null'
        waived:
          type: boolean
        name:
          anyOf:
          - type: string
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        waiver:
          anyOf:
          - type: string
          - type: 'null'
        created_by:
          type: string
        created_at:
          type: string
        verdict:
          description: The verdict on the run, if the signer gave one.
          anyOf:
          - enum:
            - accept
            - reject
          - type: 'null'
        key_name:
          description: The name of the key in `created_by`.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - subject
      - revision
      - trust
      - waived
      - name
      - note
      - waiver
      - created_by
      - created_at
    SignoffPage:
      title: SignoffPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Signoff'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    SignoffRequest:
      title: SignoffRequest
      description: A named person's acceptance or rejection of a run, on its scorecard or on a gate decision.
      type: object
      properties:
        subject:
          description: The id of a run, for its scorecard, or of a gate decision.
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        name:
          description: Who signs.
          examples:
          - Head of quality
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        revision:
          anyOf:
          - description: By default the scorecard's latest.
            type: integer
            minimum: 1
            exclusiveMaximum: 2147483648
          - type: 'null'
        note:
          anyOf:
          - type: string
            maxLength: 10000
            minLength: 1
            pattern: \S
          - type: 'null'
        waiver:
          description: Why a judge that is not validated is accepted.
          anyOf:
          - type: string
            maxLength: 10000
            minLength: 1
            pattern: \S
          - type: 'null'
        verdict:
          description: The verdict on the run. By default `accept`, or none on a gate that did not pass.
          anyOf:
          - enum:
            - accept
            - reject
          - type: 'null'
      required:
      - subject
      - name
      additionalProperties: false
    Slice:
      title: Slice
      description: The items that share a tag's value.
      type: object
      properties:
        faithfulness:
          $ref: '#/components/schemas/Metric'
        citation_support:
          $ref: '#/components/schemas/CitationSupport'
        citation_hallucination:
          $ref: '#/components/schemas/Metric'
        hallucination_parts:
          $ref: '#/components/schemas/HallucinationParts'
        abstention:
          $ref: '#/components/schemas/Abstention'
        answer_relevance:
          $ref: '#/components/schemas/Metric'
        completeness:
          $ref: '#/components/schemas/Metric'
        factual_correctness:
          $ref: '#/components/schemas/Metric'
        context_recall:
          $ref: '#/components/schemas/Metric'
        context_precision:
          $ref: '#/components/schemas/Metric'
        counts:
          $ref: '#/components/schemas/Counts'
        added_metrics:
          description: Metrics without a field of their own, by name. One that is newer than the scorecard or its results
            is left out, and so is this field if it would be empty.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Metric'
        tag:
          type: string
        value:
          type: string
      required:
      - faithfulness
      - citation_support
      - citation_hallucination
      - hallucination_parts
      - abstention
      - answer_relevance
      - completeness
      - factual_correctness
      - context_recall
      - context_precision
      - counts
      - tag
      - value
    SliceComparison:
      title: SliceComparison
      description: The comparison over the questions that share one value of a tag.
      type: object
      properties:
        tag:
          type: string
        value:
          type: string
        questions:
          type: integer
        metrics:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/MetricComparison'
      required:
      - tag
      - value
      - questions
      - metrics
    Source:
      title: Source
      description: A source as stored. `numbered` says that it came without an id and took its position as one.
      type: object
      properties:
        id:
          type: string
        text:
          anyOf:
          - type: string
          - type: 'null'
        url:
          anyOf:
          - type: string
          - type: 'null'
        title:
          anyOf:
          - type: string
          - type: 'null'
        numbered:
          type: boolean
          description: 'Default: `false`.'
        clipped:
          type: boolean
          description: 'Default: `false`.'
      required:
      - id
    SourceSpan:
      title: SourceSpan
      description: A passage of a source, in code points, end exclusive.
      type: object
      properties:
        source_id:
          anyOf:
          - type: string
          - type: 'null'
        source:
          description: The source's position in the item, from 0.
          type: integer
        start:
          type: integer
        end:
          type: integer
      required:
      - source_id
      - source
      - start
      - end
    Span:
      title: Span
      description: A range of code points, end exclusive.
      type: object
      properties:
        start:
          type: integer
        end:
          type: integer
      required:
      - start
      - end
    StatementResult:
      title: StatementResult
      description: A statement of the answer. A null label means that it has an unchecked citation and so is left out.
      type: object
      properties:
        text:
          anyOf:
          - type: string
          - type: 'null'
        start:
          type: integer
        end:
          type: integer
        faithfulness:
          description: Its label against all the sources together.
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        citation_support:
          description: Its label against its cited sources together.
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        citations:
          type: array
          items:
            $ref: '#/components/schemas/CitationResult'
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/SourceSpan'
        diagnosis:
          anyOf:
          - $ref: '#/components/schemas/Diagnosis'
          - type: 'null'
        claim:
          description: The statement as the judge read it.
          anyOf:
          - type: string
          - type: 'null'
        correctness:
          description: Its label against the item's reference.
          anyOf:
          - $ref: '#/components/schemas/Label'
          - type: 'null'
        supported_by:
          description: For an uncited or miscited statement, its sources.
          type: array
          items:
            type: string
        probability:
          anyOf:
          - type: number
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
        votes:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Label'
          - type: 'null'
        context:
          description: 'The headings, lead-in and parent items above the statement, outermost first. Default: `[]`.'
          type: array
          items:
            type: string
        contradicted:
          description: 'Whether a source contradicts a statement in no source. Default: `false`.'
          type: boolean
        unsupported:
          description: The words that no source supports.
          type: array
          items:
            $ref: '#/components/schemas/UnsupportedWords'
      required:
      - text
      - start
      - end
      - faithfulness
      - citation_support
      - citations
      - evidence
      - diagnosis
    System:
      title: System
      description: A system that wrote answers, as runs name it in `system`. Its id is that name.
      type: object
      properties:
        id:
          type: string
        runs:
          type: integer
        last_run_id:
          type: string
        last_version:
          anyOf:
          - type: string
          - type: 'null'
        last_run_at:
          type: string
      required:
      - id
      - runs
      - last_run_id
      - last_version
      - last_run_at
    SystemPage:
      title: SystemPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/System'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    TraceCounts:
      title: TraceCounts
      description: The traces that first arrived on one day, by what has become of them.
      type: object
      properties:
        spans:
          description: 'All spans received, with repeats and those of no interest. Default: `0`.'
          type: integer
        waiting:
          description: 'Traces that may not have ended yet. Default: `0`.'
          type: integer
        used:
          description: 'Traces that gave the monitor an answer. Default: `0`.'
          type: integer
        erased:
          description: 'Traces that were erased while they waited. Default: `0`.'
          type: integer
        unusable:
          type: object
          propertyNames:
            enum:
            - expired
            - failed
            - no_answer
            - no_document_text
            - no_documents
            - no_retrieval
            - too_large
            - unreadable
          additionalProperties:
            type: integer
      required: []
    TraceExport:
      title: TraceExport
      description: OTLP's ExportTraceServiceRequest. Only the fields that are read are listed.
      type: object
      properties:
        resourceSpans:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/ResourceSpans'
          - type: 'null'
      required: []
    TraceReceipt:
      title: TraceReceipt
      description: OTLP's ExportTraceServiceResponse. It is empty if every span was accepted.
      type: object
      properties:
        partialSuccess:
          anyOf:
          - $ref: '#/components/schemas/PartialSuccess'
          - type: 'null'
      required: []
    TrailEvent:
      title: TrailEvent
      description: 'An event with its place in the project''s log, which is null until it is sealed.


        The names are looked up when it is read, and are no part of what was sealed.'
      type: object
      properties:
        id:
          type: string
        project:
          type: string
        type:
          type: string
        actor:
          type: string
        subject:
          type: string
        at:
          type: string
        data:
          type: object
        index:
          anyOf:
          - type: integer
          - type: 'null'
        actor_name:
          anyOf:
          - type: string
          - type: 'null'
        subject_name:
          anyOf:
          - type: string
          - type: 'null'
        signer:
          description: For a sign-off, the name that was typed, unless erased.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - project
      - type
      - actor
      - subject
      - at
      - data
      - index
    TrailEventPage:
      title: TrailEventPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/TrailEvent'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    TransferRequest:
      title: TransferRequest
      description: The ids of a revoked key and of the key that replaces it, which takes over its labels.
      type: object
      properties:
        from_key:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
        to_key:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
      required:
      - from_key
      - to_key
      additionalProperties: false
    Trend:
      title: Trend
      description: One metric's values, oldest first, over the page's complete runs that have the latest judge version.
      type: object
      properties:
        values:
          type: array
          items:
            type: number
        change:
          type: number
      required:
      - values
      - change
    Trust:
      title: Trust
      description: 'Whether this exact judge version has been shown to agree with people. `code` names the reason for programs.


        The bars apply to the point estimates, and copies of a pair count once. A judge is unvalidated if it was

        `never_measured` on a set that is still in use, or only on one that is `model_labelled`, a `flagged_set`, a

        `one_sided_set` or has `too_few_pairs`. It is `incomplete` if under 50 pairs were judged, or if it passes only when

        unjudged pairs are not counted as misses. `language_missing` means that half the run or more is in languages of

        which no passed set has 10 pairs. `weak_in_language` means that in the run''s main language, the whole interval of

        its F1 or kappa is under the bar.


        To end a failure, the judge must pass on that gold version or a later one that holds all its pairs, and on those

        pairs alone too. So neither dropping hard pairs nor adding easy ones helps. When trust changes, a scorecard gets a

        new revision the next time it is read.'
      type: object
      properties:
        status:
          enum:
          - failed
          - unvalidated
          - validated
        code:
          enum:
          - below_bars
          - flagged_set
          - incomplete
          - language_missing
          - model_labelled
          - never_measured
          - one_sided_set
          - passed
          - too_few_pairs
          - weak_in_language
        reason:
          type: string
        next_step:
          anyOf:
          - type: string
          - type: 'null'
        gold_set:
          anyOf:
          - type: string
          - type: 'null'
        gold_version:
          anyOf:
          - type: integer
          - type: 'null'
        gold_version_id:
          anyOf:
          - type: string
          - type: 'null'
        meta_evaluation_id:
          anyOf:
          - type: string
          - type: 'null'
        pairs:
          anyOf:
          - type: integer
          - type: 'null'
        f1:
          anyOf:
          - $ref: '#/components/schemas/Metric'
          - type: 'null'
        kappa:
          anyOf:
          - $ref: '#/components/schemas/Metric'
          - type: 'null'
        bars:
          anyOf:
          - $ref: '#/components/schemas/Bars'
          - type: 'null'
        missing_strata:
          description: The run's tag values that the set lacks.
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        missing_languages:
          type: array
          items:
            type: string
      required:
      - status
      - code
      - reason
    Unchecked:
      title: Unchecked
      description: The shares of a vendor's whole output that no score covers.
      type: object
      properties:
        citations:
          description: Citations of a source without text.
          anyOf:
          - type: number
          - type: 'null'
        statements:
          description: Statements left out of faithfulness for that reason.
          anyOf:
          - type: number
          - type: 'null'
        answers:
          description: Answers that were not judged.
          anyOf:
          - type: number
          - type: 'null'
        missing_questions:
          description: Questions that another vendor answered and this one lacks.
          type: integer
      required:
      - citations
      - statements
      - answers
      - missing_questions
    UnsupportedWords:
      title: UnsupportedWords
      description: 'Words of the answer that no source supports. `text` is `answer[start:end]`.


        They lie in the statement, or in a heading, lead-in or table header above it.'
      type: object
      properties:
        text:
          anyOf:
          - type: string
          - type: 'null'
        start:
          type: integer
        end:
          type: integer
      required:
      - text
      - start
      - end
    UploadForm:
      title: UploadForm
      description: A file of answers, with the run's options. Write a list or an object as JSON.
      type: object
      properties:
        judge:
          description: '`local`, `rule`, `PROVIDER:MODEL` or a saved judge.'
          examples:
          - rule
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        system:
          description: What wrote the answers.
          examples:
          - support-bot
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        version:
          description: That system's version label.
          examples:
          - 2.4.0
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        check_urls:
          description: 'Request each cited URL, to find dead links. Default: `false`.'
          type: boolean
        cache:
          description: 'Reuse verdicts that this judge version gave before. Default: `true`.'
          type: boolean
        budget_usd:
          description: The run pauses at this spend.
          examples:
          - '5.00'
          anyOf:
          - type: string
            format: decimal
          - type: 'null'
        batch:
          description: 'Use the provider''s batch API: half price, but it can take a day. Default: `false`.'
          type: boolean
        flex:
          description: 'Use OpenAI''s flex tier: half price, but calls can take minutes. Default: `false`.'
          type: boolean
        metrics:
          description: The three dimensions are always scored. By default so are the reference metrics, for items with a `reference`,
            and relevance, with the `local` judge.
          anyOf:
          - type: array
            items:
              enum:
              - answer_relevance
              - citation_hallucination
              - citation_support
              - completeness
              - context_precision
              - context_recall
              - factual_correctness
              - faithfulness
            maxItems: 32
          - type: 'null'
        embedding_model:
          description: '`PROVIDER:MODEL`, for relevance.'
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        reading:
          $ref: '#/components/schemas/ReadingOptions'
        format:
          description: Each item holds this vendor's own `response`.
          anyOf:
          - enum:
            - anthropic
            - azure
            - bedrock
            - cohere
            - gemini
            - openai
            - perplexity
          - type: 'null'
        sheet:
          description: The sheet of a workbook to read.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        encoding:
          description: The encoding of a text file. By default it is detected.
          examples:
          - utf-8
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        columns:
          description: The file's header for each field. An empty one leaves that field unread.
          examples:
          - answer: Bot reply
          type: object
          propertyNames:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          additionalProperties:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f]*$
          maxProperties: 1000
        file:
          description: JSONL, JSON, CSV, TSV or XLSX.
          format: binary
          type: string
          contentEncoding: base64
      required:
      - file
    Vendor:
      title: Vendor
      description: A vendor's three dimensions on the shared questions, and what it refused or could not show.
      type: object
      properties:
        run_id:
          type: string
        name:
          type: string
        faithfulness:
          $ref: '#/components/schemas/Metric'
        citation_precision:
          $ref: '#/components/schemas/Metric'
        citation_recall:
          $ref: '#/components/schemas/Metric'
        citation_hallucination:
          $ref: '#/components/schemas/Metric'
        refusals:
          $ref: '#/components/schemas/Metric'
        unchecked:
          $ref: '#/components/schemas/Unchecked'
        examples:
          description: Empty in a report that was made without them.
          type: array
          items:
            $ref: '#/components/schemas/Example'
      required:
      - run_id
      - name
      - faithfulness
      - citation_precision
      - citation_recall
      - citation_hallucination
      - refusals
      - unchecked
    VendorReport:
      title: VendorReport
      description: A comparison with what procurement must know to rely on it.
      type: object
      properties:
        id:
          type: string
        created_by:
          type: string
        created_at:
          type: string
        vendors:
          type: array
          items:
            $ref: '#/components/schemas/Vendor'
        test_set:
          $ref: '#/components/schemas/Makeup'
        judges:
          type: array
          items:
            $ref: '#/components/schemas/JudgeEvidence'
        conclusion:
          description: Null in a report that was made without one.
          anyOf:
          - $ref: '#/components/schemas/Conclusion'
          - type: 'null'
        hard_tags:
          description: The tag values that were given to mark hard cases.
          anyOf:
          - type: object
            additionalProperties:
              type: array
              items:
                type: string
          - type: 'null'
        runs:
          type: array
          items:
            $ref: '#/components/schemas/ComparedRun'
        pairing:
          $ref: '#/components/schemas/Pairing'
        metrics:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/MetricComparison'
        slices:
          type: array
          items:
            $ref: '#/components/schemas/SliceComparison'
        warnings:
          type: array
          items:
            type: string
        coded_warnings:
          description: The same warnings, each with its code and values.
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - id
      - created_by
      - created_at
      - vendors
      - test_set
      - judges
      - runs
      - pairing
      - metrics
      - slices
      - warnings
    VendorReportRequest:
      title: VendorReportRequest
      description: 'The runs for a vendor report: one for each vendor, all on the same test set.'
      type: object
      properties:
        runs:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
          maxItems: 8
          minItems: 2
        by:
          description: The tags to slice by. By default, all.
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
          - type: 'null'
        pair_by:
          description: 'Use `id` where one question is asked of many different documents. Default: `"question"`.'
          enum:
          - id
          - question
        hard_tags:
          description: 'Tag values that mark a hard case. By default `hard: true` or `difficulty: hard`.'
          anyOf:
          - type: object
            propertyNames:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
            additionalProperties:
              type: array
              items:
                type: string
                maxLength: 200
                minLength: 1
                pattern: ^[^\x00-\x1f]*$
          - type: 'null'
      required:
      - runs
      additionalProperties: false
    Verdicts:
      title: Verdicts
      description: One judge's verdicts on an item.
      type: object
      properties:
        statements:
          type: array
          items:
            $ref: '#/components/schemas/StatementResult'
        reference:
          anyOf:
          - $ref: '#/components/schemas/ReferenceResult'
          - type: 'null'
      required:
      - statements
    Verification:
      title: Verification
      description: 'The result of verifying a bundle or the trail, in plain words.


        `problems` holds the first few of the `problem_count` that were found.'
      type: object
      properties:
        ok:
          type: boolean
        checked:
          type: array
          items:
            type: string
        not_checked:
          type: array
          items:
            type: string
        problems:
          type: array
          items:
            type: string
        problem_count:
          type: integer
        checkpoint:
          description: The checkpoint that the records were checked against.
          anyOf:
          - description: A signed note, as in c2sp.org/signed-note.
            type: string
            maxLength: 10000
          - type: 'null'
      required:
      - ok
      - checked
      - not_checked
      - problems
      - problem_count
      - checkpoint
    Vote:
      title: Vote
      description: One annotator's label on a disputed task.
      type: object
      properties:
        annotator:
          type: string
        actor:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        label:
          $ref: '#/components/schemas/Label'
        implied_by:
          description: A task whose fewer sources support the statement, which makes this one SUPPORTED.
          anyOf:
          - type: integer
          - type: 'null'
        key_name:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - annotator
      - actor
      - name
      - label
    Waiver:
      title: Waiver
      description: A condition that is to be disregarded, with the reason.
      type: object
      properties:
        condition:
          $ref: '#/components/schemas/Condition'
        reason:
          type: string
          maxLength: 2000
          minLength: 1
          pattern: \S
      required:
      - condition
      - reason
      additionalProperties: false
    WaiverRequest:
      title: WaiverRequest
      description: Waivers to add to a gate decision.
      type: object
      properties:
        waivers:
          type: array
          items:
            $ref: '#/components/schemas/Waiver'
          maxItems: 4
          minItems: 1
      required:
      - waivers
      additionalProperties: false
    Webhook:
      title: Webhook
      type: object
      properties:
        id:
          type: string
        url:
          type: string
        events:
          type: array
          items:
            enum:
            - gate.decided
            - monitor.alerted
            - monitor.recovered
            - monitor.went_quiet
            - run.finished
        created_at:
          type: string
      required:
      - id
      - url
      - events
      - created_at
    WebhookPage:
      title: WebhookPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    WebhookWithSecret:
      title: WebhookWithSecret
      type: object
      properties:
        id:
          type: string
        url:
          type: string
        events:
          type: array
          items:
            enum:
            - gate.decided
            - monitor.alerted
            - monitor.recovered
            - monitor.went_quiet
            - run.finished
        created_at:
          type: string
        secret:
          description: Shown only once. Give it to a Standard Webhooks library.
          type: string
      required:
      - id
      - url
      - events
      - created_at
      - secret
    Window:
      title: Window
      description: The scores of the answers sampled from `start` up to `end`.
      type: object
      properties:
        start:
          type: string
        end:
          type: string
        scores:
          $ref: '#/components/schemas/Scores'
        trust:
          $ref: '#/components/schemas/Trust'
      required:
      - start
      - end
      - scores
      - trust
    WindowPage:
      title: WindowPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Window'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    WorseAnswer:
      title: WorseAnswer
      description: An answer that got worse, beside the baseline's answer to the same question.
      type: object
      properties:
        rank:
          description: From 1, for the answer that lost most.
          type: integer
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        run:
          $ref: '#/components/schemas/ItemDetail'
        baseline:
          $ref: '#/components/schemas/ItemDetail'
      required:
      - rank
      - changes
      - run
      - baseline
    WorseAnswerPage:
      title: WorseAnswerPage
      description: One page of a list. Pass the last entry's id as `after` to get the next.
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/WorseAnswer'
        has_more:
          type: boolean
        has_previous:
          description: 'Pass the first entry''s id as `before` for the page before. Default: `false`.'
          type: boolean
        total:
          description: With `count=true`, how many entries match.
          anyOf:
          - type: integer
          - type: 'null'
        total_is_partial:
          description: 'Counting stopped at `total`, and there may be more. Default: `false`.'
          type: boolean
        offset:
          description: With `count=true`, how many come before this page.
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - data
      - has_more
    WorseItem:
      title: WorseItem
      description: An answer that got worse, by its ids in the run and in the baseline.
      type: object
      properties:
        id:
          type: string
        baseline_id:
          type: string
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Change'
      required:
      - id
      - baseline_id
      - changes
    Worst:
      title: Worst
      description: The 5% of items with the largest share of failed statements and citations, worst first.
      type: object
      properties:
        faithfulness:
          $ref: '#/components/schemas/Metric'
        citation_support:
          $ref: '#/components/schemas/CitationSupport'
        citation_hallucination:
          $ref: '#/components/schemas/Metric'
        hallucination_parts:
          $ref: '#/components/schemas/HallucinationParts'
        abstention:
          $ref: '#/components/schemas/Abstention'
        answer_relevance:
          $ref: '#/components/schemas/Metric'
        completeness:
          $ref: '#/components/schemas/Metric'
        factual_correctness:
          $ref: '#/components/schemas/Metric'
        context_recall:
          $ref: '#/components/schemas/Metric'
        context_precision:
          $ref: '#/components/schemas/Metric'
        counts:
          $ref: '#/components/schemas/Counts'
        added_metrics:
          description: Metrics without a field of their own, by name. One that is newer than the scorecard or its results
            is left out, and so is this field if it would be empty.
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Metric'
        item_ids:
          type: array
          items:
            type: string
      required:
      - faithfulness
      - citation_support
      - citation_hallucination
      - hallucination_parts
      - abstention
      - answer_relevance
      - completeness
      - factual_correctness
      - context_recall
      - context_precision
      - counts
      - item_ids
