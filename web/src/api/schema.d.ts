// Written by `make web` from the OpenAPI document.
export interface paths {
    "/api/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Load a project's definitions
         * @description Needs the role admin.
         */
        post: operations["applyProject"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/assistant": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask the assistant for a custom rule's code. It is sent the schema, and no record
         * @description Needs the role analyst.
         */
        post: operations["askAssistant"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/auth/config": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Name the OIDC provider, if there is one */
        get: operations["getAuthConfig"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/auth/download": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Use up such a path */
        get: operations["download"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/auth/provider": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Begin a browser's sign-in at the OIDC provider */
        post: operations["beginSignIn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/auth/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Use up the code that a local server has printed, for an admin's token */
        get: operations["signIn"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/auth/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give the provider's code for a token */
        post: operations["finishSignIn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List who changed what, the newest first
         * @description Needs the role admin.
         */
        get: operations["listChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List channels
         * @description Needs the role analyst.
         */
        get: operations["listChannels"];
        put?: never;
        /**
         * Add one channel
         * @description Needs the role admin.
         */
        post: operations["createChannel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/channels/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one channel
         * @description Needs the role analyst.
         */
        get: operations["getChannel"];
        /**
         * Replace one channel
         * @description Needs the role admin.
         */
        put: operations["updateChannel"];
        post?: never;
        /**
         * Delete one channel
         * @description Needs the role admin.
         */
        delete: operations["deleteChannel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/correction-library": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the corrections as a file, as a stream or by a redirect to a signed address
         * @description Needs the role viewer.
         */
        get: operations["exportCorrections"];
        put?: never;
        /**
         * Add all of some corrections, or none
         * @description Needs the role analyst.
         */
        post: operations["importCorrections"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/correction-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List who did what to corrections, the newest first
         * @description Needs the role viewer.
         */
        get: operations["getCorrectionLog"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/correction-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a correction on the failed rows of the last load, and save nothing
         * @description Needs the role analyst.
         */
        post: operations["previewCorrection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/corrections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List corrections, the oldest first
         * @description Needs the role viewer.
         */
        get: operations["listCorrections"];
        put?: never;
        /**
         * Save a correction for later loads
         * @description Needs the role analyst.
         */
        post: operations["createCorrection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/corrections/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a correction
         * @description Needs the role viewer.
         */
        get: operations["getCorrection"];
        /**
         * Replace a correction
         * @description Needs the role analyst.
         */
        put: operations["updateCorrection"];
        post?: never;
        /**
         * Remove a correction. The log keeps it
         * @description Needs the role analyst.
         */
        delete: operations["removeCorrection"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/corrections/{id}/disable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Keep later loads from applying it
         * @description Needs the role analyst.
         */
        post: operations["disableCorrection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/corrections/{id}/enable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Let later loads apply it again
         * @description Needs the role analyst.
         */
        post: operations["enableCorrection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/downloads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get a path that gives what another does, without a token, once and within a minute
         * @description Needs the role viewer.
         */
        post: operations["prepareDownload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/drafts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Save a draft from a template
         * @description Needs the role analyst.
         */
        post: operations["draftFromTemplate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/ensure": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a foreign key rule to each entity that needs one
         * @description Needs the role analyst.
         */
        post: operations["ensureForeignKeys"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List entities
         * @description Needs the role viewer.
         */
        get: operations["listEntities"];
        put?: never;
        /**
         * Add one entity
         * @description Needs the role admin.
         */
        post: operations["createEntity"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one entity
         * @description Needs the role viewer.
         */
        get: operations["getEntity"];
        /**
         * Replace one entity
         * @description Needs the role admin.
         */
        put: operations["updateEntity"];
        post?: never;
        /**
         * Delete one entity
         * @description Needs the role admin.
         */
        delete: operations["deleteEntity"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities/{name}/fields": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the fields that an entity declares, or that its source has
         * @description Needs the role viewer.
         */
        get: operations["listFields"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities/{name}/trend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Give an entity's health after each of its last executions
         * @description Needs the role viewer.
         */
        get: operations["getHealthTrend"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entity-health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List each entity's worst latest status
         * @description Needs the role viewer.
         */
        get: operations["listEntityHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List groups
         * @description Needs the role analyst.
         */
        get: operations["listGroups"];
        put?: never;
        /**
         * Add one group
         * @description Needs the role admin.
         */
        post: operations["createGroup"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/groups/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one group
         * @description Needs the role analyst.
         */
        get: operations["getGroup"];
        /**
         * Replace one group
         * @description Needs the role admin.
         */
        put: operations["updateGroup"];
        post?: never;
        /**
         * Delete one group
         * @description Needs the role admin.
         */
        delete: operations["deleteGroup"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say whether the service can reach its store */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List loads, the newest first
         * @description Needs the role viewer.
         */
        get: operations["listLoads"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a load
         * @description Needs the role viewer.
         */
        get: operations["getLoad"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End a load for good, unless it is writing
         * @description Needs the role analyst.
         */
        post: operations["abortLoad"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/corrected": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Page, filter and sort a load's corrected rows
         * @description Needs the role viewer.
         */
        get: operations["getCorrected"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/corrected/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all the corrected rows
         * @description Needs the role viewer.
         */
        get: operations["exportCorrected"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the CSV export of what it wrote, as a stream or by a redirect to a signed address
         * @description Needs the role viewer.
         */
        get: operations["exportLoad"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/refused": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Page, filter and sort a load's refused rows
         * @description Needs the role viewer.
         */
        get: operations["getRefused"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/refused/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all the refused rows
         * @description Needs the role viewer.
         */
        get: operations["exportRefused"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get its checks by stage, with what corrections have done
         * @description Needs the role viewer.
         */
        get: operations["getLoadReport"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/staged": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Page, filter and sort a load's staged rows
         * @description Needs the role viewer.
         */
        get: operations["getStaged"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/loads/{id}/staged/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all the staged rows
         * @description Needs the role viewer.
         */
        get: operations["exportStaged"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Say whose token this is
         * @description Needs the role viewer.
         */
        get: operations["getMe"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get this document */
        get: operations["getOpenAPI"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/outbox": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show what keeps messages from arriving
         * @description Needs the role analyst.
         */
        get: operations["getOutbox"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pipelines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List pipelines
         * @description Needs the role viewer.
         */
        get: operations["listPipelines"];
        put?: never;
        /**
         * Add one pipeline
         * @description Needs the role admin.
         */
        post: operations["createPipeline"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pipelines/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one pipeline
         * @description Needs the role viewer.
         */
        get: operations["getPipeline"];
        /**
         * Replace one pipeline
         * @description Needs the role admin.
         */
        put: operations["updatePipeline"];
        post?: never;
        /**
         * Delete one pipeline
         * @description Needs the role admin.
         */
        delete: operations["deletePipeline"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pipelines/{name}/loads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a load. Skipping a check needs an admin
         * @description Needs the role analyst.
         */
        post: operations["startLoad"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pipelines/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take typed records through its steps, and write nothing
         * @description Needs the role analyst.
         */
        post: operations["testPipeline"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List pools
         * @description Needs the role viewer.
         */
        get: operations["listPools"];
        put?: never;
        /**
         * Add one pool
         * @description Needs the role admin.
         */
        post: operations["createPool"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/pools/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one pool
         * @description Needs the role viewer.
         */
        get: operations["getPool"];
        /**
         * Replace one pool
         * @description Needs the role admin.
         */
        put: operations["updatePool"];
        post?: never;
        /**
         * Delete one pool
         * @description Needs the role admin.
         */
        delete: operations["deletePool"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/quality": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List each table's newest picture and recalculation
         * @description Needs the role viewer.
         */
        get: operations["listQuality"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/quality/tasks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a recalculation or an impact preview
         * @description Needs the role viewer.
         */
        get: operations["getQualityTask"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/quality/tasks/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End one. What it has calculated is kept
         * @description Needs the role admin.
         */
        post: operations["abortQualityTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/references": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List references, with what their foreign key rules last found
         * @description Needs the role viewer.
         */
        get: operations["listReferences"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rule-check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Say what would keep a rule from being saved, and save nothing
         * @description Needs the role analyst.
         */
        post: operations["judgeRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rule-counts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count rules
         * @description Needs the role viewer.
         */
        get: operations["countRules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rule-id": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find a rule's id by its name, which a path may not carry whole
         * @description Needs the role viewer.
         */
        get: operations["getRuleId"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rule-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a trial of a built-in rule that is not saved
         * @description Needs the role analyst.
         */
        post: operations["previewRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rule-results": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Give the recent results of some rules
         * @description Needs the role viewer.
         */
        get: operations["listRuleResults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List rules, by entity and name
         * @description Needs the role viewer.
         */
        get: operations["listRules"];
        put?: never;
        /**
         * Save a custom rule as a draft, or deploy a built-in one
         * @description Needs the role analyst.
         */
        post: operations["createRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a rule or a draft
         * @description Needs the role viewer.
         */
        get: operations["getRule"];
        /**
         * Replace a definition
         * @description Needs the role analyst.
         */
        put: operations["updateRule"];
        post?: never;
        /**
         * Delete a rule and its schedule, keeping its runs
         * @description Needs the role analyst.
         */
        delete: operations["deleteRule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/deploy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deploy a draft, as new or over a rule
         * @description Needs the role analyst.
         */
        post: operations["deployRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/disable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a rule's runs
         * @description Needs the role analyst.
         */
        post: operations["disableRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/duplicate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a draft from a custom rule
         * @description Needs the role analyst.
         */
        post: operations["duplicateRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/enable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Let a rule run again
         * @description Needs the role analyst.
         */
        post: operations["enableRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show the files that publishing writes
         * @description Needs the role viewer.
         */
        get: operations["getRuleFiles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/issues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Look at a rule's code without running it
         * @description Needs the role analyst.
         */
        get: operations["checkCode"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/outside-runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Open a run
         * @description Needs the role analyst.
         */
        post: operations["openRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/publish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Write them, on a server in dev mode
         * @description Needs the role analyst.
         */
        post: operations["publishRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a rule or a draft
         * @description Needs the role analyst.
         */
        post: operations["runRule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules/{id}/zip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get those files as a zip
         * @description Needs the role viewer.
         */
        get: operations["getRuleZip"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List runs, the newest first
         * @description Needs the role viewer.
         */
        get: operations["listRuns"];
        put?: never;
        /**
         * Start several rules, those of each entity in one scan
         * @description Needs the role analyst.
         */
        post: operations["runRules"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a run
         * @description Needs the role viewer.
         */
        get: operations["getRun"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End a run for good
         * @description Needs the role analyst.
         */
        post: operations["abortRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/details": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Page, filter and sort a run's details
         * @description Needs the role viewer.
         */
        get: operations["getDetails"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all of them, as a stream or by a redirect to a signed address
         * @description Needs the role viewer.
         */
        get: operations["exportDetails"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/finalize": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End it with a verdict
         * @description Needs the role analyst.
         */
        post: operations["finalizeRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/notebook": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a notebook that loads them into pandas
         * @description Needs the role viewer.
         */
        get: operations["getNotebook"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/parts/{part}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Feed it a part of its details
         * @description Needs the role analyst.
         */
        put: operations["feedRun"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/snippet": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the same lines as text
         * @description Needs the role viewer.
         */
        get: operations["getSnippet"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runtimes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List runtimes
         * @description Needs the role analyst.
         */
        get: operations["listRuntimes"];
        put?: never;
        /**
         * Add one runtime
         * @description Needs the role admin.
         */
        post: operations["createRuntime"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runtimes/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one runtime
         * @description Needs the role analyst.
         */
        get: operations["getRuntime"];
        /**
         * Replace one runtime
         * @description Needs the role admin.
         */
        put: operations["updateRuntime"];
        post?: never;
        /**
         * Delete one runtime
         * @description Needs the role admin.
         */
        delete: operations["deleteRuntime"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/schedule-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Give a schedule's next five runs
         * @description Needs the role viewer.
         */
        get: operations["previewSchedule"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a table's contracts, staleness, coverage and scores by field
         * @description Needs the role viewer.
         */
        get: operations["getQuality"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/comparison": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Compare two pictures
         * @description Needs the role viewer.
         */
        get: operations["comparePictures"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/definitions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the definitions that a table has had, the newest first
         * @description Needs the role viewer.
         */
        get: operations["listDefinitions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/definitions/{id}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give the entity an earlier definition again. Values that a load has cleared do not come back
         * @description Needs the role admin.
         */
        post: operations["restoreDefinition"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/dependencies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what depends on fields' contracts
         * @description Needs the role viewer.
         */
        get: operations["listDependencies"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/findings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Page, filter and sort the stored records that have findings
         * @description Needs the role viewer.
         */
        get: operations["getFindings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/findings/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all of them
         * @description Needs the role viewer.
         */
        get: operations["exportFindings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/impact": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start to count the stored records that proposed contracts would give another state
         * @description Needs the role admin.
         */
        post: operations["previewImpact"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/pictures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a table's pictures, the newest first
         * @description Needs the role viewer.
         */
        get: operations["listPictures"];
        put?: never;
        /**
         * Measure now: save a picture of what is calculated
         * @description Needs the role admin.
         */
        post: operations["measure"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/pictures/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a picture
         * @description Needs the role viewer.
         */
        get: operations["getPicture"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/quality/recalculations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start to calculate the records that are not, unless that is under way
         * @description Needs the role admin.
         */
        post: operations["recalculate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tables/{table}/records/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give the state and findings of typed records. It saves nothing, and applies no policy
         * @description Needs the role analyst.
         */
        post: operations["checkRecords"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/test-notification": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a test message now
         * @description Needs the role analyst.
         */
        post: operations["testNotification"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List API tokens
         * @description Needs the role admin.
         */
        get: operations["listTokens"];
        put?: never;
        /**
         * Make an API token
         * @description Needs the role admin.
         */
        post: operations["createToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke an API token
         * @description Needs the role admin.
         */
        delete: operations["revokeToken"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List users
         * @description Needs the role analyst.
         */
        get: operations["listUsers"];
        put?: never;
        /**
         * Add one user
         * @description Needs the role admin.
         */
        post: operations["createUser"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/users/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get one user
         * @description Needs the role analyst.
         */
        get: operations["getUser"];
        /**
         * Replace one user
         * @description Needs the role admin.
         */
        put: operations["updateUser"];
        post?: never;
        /**
         * Delete one user
         * @description Needs the role admin.
         */
        delete: operations["deleteUser"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/vocabulary": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the kinds of rule, the templates, and the words of a contract
         * @description Needs the role viewer.
         */
        get: operations["getVocabulary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Amendment: {
            corrected: string | null;
            correction: string;
            field: string;
            file: string;
            key: string;
            original: string | null;
            outcome: string;
            /** Format: int64 */
            row: number;
        };
        Application: {
            /** @description Only say what would change. */
            dryRun?: boolean;
            project: components["schemas"]["Project"];
            /**
             * Format: int64
             * @description The version that a dry run gave. If anything has changed since, the answer is 409.
             */
            version?: number;
        };
        Assignment: {
            field: string;
            sql: string;
        };
        Attempt: {
            error?: string;
            to: components["schemas"]["Recipient"];
        };
        Change: {
            action: string;
            /** Format: date-time */
            at: string;
            by: string;
            fields?: string[];
            id: string;
            key: string;
            kind: string;
            note?: string;
        };
        Channel: {
            email?: string[];
            name: string;
            slack?: string;
        };
        CheckReport: {
            allCorrected: boolean;
            amendments: components["schemas"]["Amendment"][];
            /** Format: int64 */
            checked: number;
            /** Format: int64 */
            corrected: number;
            /** Format: int64 */
            failed: number;
            fields?: string[];
            message: string;
            name: string;
            /** Format: int64 */
            outstanding: number;
            rule?: string;
            run?: string;
            /** Format: double */
            shareCorrected: number;
            stage?: string;
            /** @enum {string} */
            status?: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
            /** Format: int64 */
            uncorrected: number;
        };
        CheckedRecord: {
            findings: components["schemas"]["Finding"][];
            /** @enum {string} */
            qualityState: "VALID" | "INCOMPLETE" | "INVALID" | "UNCHECKED";
        };
        CheckedRecords: {
            items: components["schemas"]["CheckedRecord"][];
        };
        Cleaning: {
            field: string;
            /** Format: int64 */
            invalid: number;
            run: string;
        };
        CodeIssue: {
            /** Format: int64 */
            column?: number;
            /** Format: int64 */
            line?: number;
            message: string;
            warning?: boolean;
        };
        Comparison: {
            /**
             * Format: double
             * @description The later score less the earlier, or null if either is.
             */
            change: number | null;
            /** @description Both are complete, of one source and under one definition, so that a change of score is one of the data. */
            comparable: boolean;
            fields: components["schemas"]["FieldChange"][];
            from: components["schemas"]["Picture"];
            to: components["schemas"]["Picture"];
        };
        Copy: {
            name?: string;
        };
        Correction: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. */
            definition: components["schemas"]["CorrectionDefinition"];
            id: string;
            /** @description Why no load would apply it, if its pipeline or its rule has changed. */
            idle?: string;
            /** @description The last load in which it changed rows, dry runs apart. */
            lastChanged?: components["schemas"]["CorrectionUse"];
            ruleName: string;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /** Format: int64 */
            version: number;
        };
        CorrectionDefinition: {
            /** @description An edit leaves this as it is. */
            disabled?: boolean;
            /** @description Needed only if not_null judges the field in more than one of the pipeline's tables. */
            entity?: string;
            field: string;
            /** @description SQL that works out the new value from the row. */
            formula?: string;
            /** @description The failed value, or empty text for a missing one. By default any. */
            match?: string | number | boolean;
            note?: string;
            pipeline: string;
            /** @description The id or the name of a rule in one of its validate steps, or not_null for the gate's own check. */
            rule: string;
            /** @description The new value, or empty text for none. Give this or a formula. */
            value?: string | number | boolean;
            /** @description Conditions in SQL, which must all be true. */
            when?: string[];
        };
        CorrectionLibrary: {
            corrections: components["schemas"]["CorrectionDefinition"][];
        };
        CorrectionLogEntry: {
            /** @enum {string} */
            action: "made" | "imported" | "edited" | "disabled" | "enabled" | "removed";
            /** Format: date-time */
            at: string;
            by: string;
            correction: string;
            /** @description As it then was. */
            definition: components["schemas"]["CorrectionDefinition"];
            lastChanged?: components["schemas"]["CorrectionUse"];
            /** Format: int64 */
            number: number;
        };
        CorrectionPreview: {
            amendments: components["schemas"]["Amendment"][];
            /** Format: int64 */
            changed: number;
            /** Format: int64 */
            corrected?: number;
            load: string;
            /** Format: int64 */
            matched: number;
            partial: boolean;
        };
        CorrectionUse: {
            /** Format: date-time */
            at: string;
            load: string;
            /** Format: int64 */
            rows: number;
        };
        DeclaredRule: {
            allowExtra?: boolean;
            args?: {
                [key: string]: string;
            };
            description?: string;
            disabled?: boolean;
            entity: string;
            errorAfter?: string;
            expression?: string;
            field?: string;
            fields?: string[];
            id: string;
            /** @enum {string} */
            kind: "not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact";
            max?: string;
            min?: string;
            name: string;
            notify?: string[];
            notifyChangesOnly?: boolean;
            notifyModerate?: boolean;
            query?: string;
            regex?: string;
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
            script?: components["schemas"]["DeclaredScript"];
            severity: string;
            token?: string;
            tolerance?: string;
            values?: string[];
            warnAfter?: string;
        };
        DeclaredScript: {
            file?: string;
            interpreter?: string;
            language: string;
            runtime?: string;
            tables?: components["schemas"]["ResultTable"][];
            text: string;
            typed?: {
                [key: string]: components["schemas"]["TypedArg"];
            };
        };
        Definition: {
            allowExtra?: boolean;
            args?: {
                [key: string]: string | number | boolean;
            };
            description?: string;
            disabled?: boolean;
            entity: string;
            errorAfter?: string;
            expression?: string;
            field?: string;
            fields?: string[];
            /** @description Keeps the rule's history. By default it comes from the name. */
            id?: string;
            /** @enum {string} */
            kind: "not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact";
            max?: string | number | boolean;
            min?: string | number | boolean;
            /** @description By default it is made from the rule's keys. A custom rule needs one. */
            name?: string;
            notify?: string[];
            notifyChangesOnly?: boolean;
            notifyModerate?: boolean;
            query?: string;
            regex?: string;
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
            /** @description The code of a custom rule. */
            script?: components["schemas"]["Script"];
            /** @enum {string} */
            severity?: "critical" | "moderate";
            token?: string;
            /** @description A count of rows, or a percentage such as 0.5%. */
            tolerance?: string | number | boolean;
            values?: (string | number | boolean)[];
            warnAfter?: string;
        };
        Dependencies: {
            items: components["schemas"]["Dependency"][];
        };
        Dependency: {
            field: string;
            how: string;
            /** @description A rule's. */
            id?: string;
            /** @enum {string} */
            kind: "entity" | "reference" | "rule" | "pipeline";
            /** @description That of the entity, the rule or the pipeline. */
            name: string;
        };
        Deployment: {
            description?: string;
            /** @description A description, a schedule or recipients that are left out are none, and not the draft's. */
            exactly?: boolean;
            id?: string;
            /** @description By default the draft's, as are the description, the schedule and the recipients. */
            name?: string;
            notify?: string[];
            notifyChangesOnly?: boolean;
            notifyModerate?: boolean;
            /** @description The custom rule whose code and configuration to replace. It keeps all else. */
            replace?: string;
            /**
             * Format: int64
             * @description The version of that rule that you have seen. A newer one is refused.
             */
            replaceVersion?: number;
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
            /**
             * Format: int64
             * @description The version of the draft that you have seen. A newer one is refused.
             */
            version?: number;
        };
        Destination: {
            postgres: string;
            table: string;
        };
        Details: {
            columns: components["schemas"]["DetailsColumn"][];
            /** @description Each row by column. Values are text, so that no digit is lost, or null. */
            items: {
                [key: string]: string | null;
            }[];
            next: string | null;
            /**
             * Format: int64
             * @description The rows that pass the filters.
             */
            total: number;
        };
        DetailsColumn: {
            name: string;
            type: string;
        };
        Dialect: {
            decimal?: string;
            delimiter?: string;
            encoding?: string;
            escape?: string;
            quote?: string;
            sheet?: string;
            /** Format: int64 */
            skipFooter?: number;
            /** Format: int64 */
            skipRows?: number;
        };
        Download: {
            path: string;
        };
        Drafted: {
            notes: string[];
            rule: components["schemas"]["Rule"];
        };
        Ensure: {
            includeExternal?: boolean;
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
        };
        Ensured: {
            /** Format: int64 */
            created: number;
        };
        Entity: {
            allowEmpty?: boolean;
            description?: string;
            dialect?: components["schemas"]["Dialect"];
            external?: boolean;
            fields?: components["schemas"]["Field"][];
            filter?: string;
            key?: string[];
            marker?: string;
            missing?: string[];
            name: string;
            onArrival?: boolean;
            query?: string;
            references?: components["schemas"]["Reference"][];
            source: string;
            table?: string;
            timezone?: string;
            updated?: string;
        };
        EntityHealth: {
            entity: string;
            /** Format: int64 */
            failing: number;
            lastRun?: components["schemas"]["Run"];
            /** Format: int64 */
            rules: number;
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
        };
        Field: {
            description?: string;
            error?: string;
            errorReplacement?: string;
            format?: string;
            name: string;
            required?: boolean;
            token?: string;
            type?: string;
            validation?: string;
        };
        FieldChange: {
            /** Format: double */
            change: number | null;
            field: string;
            from?: components["schemas"]["FieldScore"];
            /** @description The field's contract differs. */
            redefined: boolean;
            to?: components["schemas"]["FieldScore"];
        };
        FieldError: {
            /** @description A key of the body, such as args.limit or notify[0], or else the name of a parameter. */
            field: string;
            message: string;
        };
        FieldScore: {
            /**
             * Format: int64
             * @description Records with no value, where none is needed.
             */
            empty: number;
            field: string;
            /** Format: int64 */
            invalid: number;
            /**
             * Format: int64
             * @description Records with no value, where the contract wants one.
             */
            missing: number;
            /**
             * Format: double
             * @description The share of them with no finding in the field, or null if none has been judged.
             */
            score: number | null;
            /** Format: int64 */
            valid: number;
        };
        File: {
            path: string;
            text: string;
        };
        Finding: {
            field: string;
            /** @enum {string} */
            kind: "INVALID" | "MISSING";
            message: string;
        };
        Group: {
            members: string[];
            name: string;
        };
        HealthAt: {
            /** Format: date-time */
            at: string;
            /** Format: int64 */
            failing: number;
            /** Format: int64 */
            rules: number;
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
        };
        Impact: {
            /**
             * Format: int64
             * @description The records that would have another state.
             */
            changed: number;
            /** @description That of the proposed definition. */
            definitionId: string;
            fields: components["schemas"]["FieldChange"][];
            moves: components["schemas"]["Move"][];
            /** @description Those whose details list the records that would change. */
            runs: string[];
        };
        Imported: {
            /** Format: int64 */
            imported: number;
            /** Format: int64 */
            known: number;
        };
        IssuedToken: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** Format: date-time */
            expires?: string;
            id: string;
            name: string;
            role: string;
            /** @description The bearer token. It is never shown again. */
            token: string;
        };
        Issues: {
            issues: components["schemas"]["CodeIssue"][];
        };
        Judgement: {
            /** @description The name that it would have, or empty if it would be refused. */
            name: string;
            /** @description One that is of no single key has an empty field. */
            problems: components["schemas"]["FieldError"][];
        };
        KindOfRule: {
            description: string;
            keys: string[];
            /** @enum {string} */
            kind: "not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact";
            required: string[];
            tableLevel: boolean;
            /** @description It can have a tolerance. */
            tolerates: boolean;
        };
        KnownField: {
            declared: boolean;
            description?: string;
            name: string;
            type?: string;
        };
        KnownFields: {
            items: components["schemas"]["KnownField"][];
            /** @description Why its source could not be looked at, so that only the fields that it names are here. */
            unread?: string;
        };
        Link: {
            description?: string;
            entity: string;
            fields: string[];
            from: string;
            name: string;
            parent?: boolean;
            rule?: string;
            run?: string;
            /** @enum {string} */
            state: "unchecked" | "sound" | "broken";
            type?: string;
            /** Format: int64 */
            values: number;
        };
        Liveness: {
            /** @enum {string} */
            status: "ok";
            version: string;
        };
        Load: {
            by: string;
            committed: boolean;
            dryRun?: boolean;
            /** Format: date-time */
            ended?: string;
            id: string;
            message: string;
            /** Format: date-time */
            now?: string;
            pipeline: string;
            reason?: string;
            reprocess?: boolean;
            skip?: string[];
            stage: string;
            /** Format: date-time */
            started: string;
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
            tables: components["schemas"]["LoadTable"][];
            trigger: string;
            unfinished: boolean;
            waitingFor?: string;
        };
        LoadCheck: {
            /** Format: int64 */
            checked: number;
            /** Format: int64 */
            corrected: number;
            /** Format: int64 */
            failed: number;
            fields?: string[];
            message: string;
            name: string;
            rule?: string;
            run?: string;
            stage?: string;
            /** @enum {string} */
            status?: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
            /** Format: int64 */
            uncorrected: number;
        };
        LoadRequest: {
            dryRun?: boolean;
            /** @description Makes the request safe to repeat: those of one caller with one key are the same load, and must ask the same. */
            key?: string;
            /** Format: date-time */
            now?: string;
            reason?: string;
            reprocess?: boolean;
            skip?: string[];
        };
        LoadTable: {
            checks: components["schemas"]["LoadCheck"][];
            cleaned: components["schemas"]["Cleaning"][];
            /** Format: int64 */
            corrected: number;
            destinations: string[];
            /** Format: int64 */
            duplicates: number;
            entity: string;
            /** Format: int64 */
            files: number;
            mode: string;
            /** Format: int64 */
            older: number;
            /** Format: int64 */
            read: number;
            /** Format: int64 */
            ready: number;
            /** Format: int64 */
            refused: number;
            /** Format: int64 */
            skippedFiles: number;
            /** Format: int64 */
            unchanged: number;
            /** Format: int64 */
            version: number;
            /** Format: int64 */
            written: number;
        };
        Measurement: {
            /**
             * Format: int64
             * @description The records that have been calculated under the definition. States and scores are of these alone.
             */
            calculated: number;
            /** @description Every present file has been calculated under the definition. */
            complete: boolean;
            /**
             * Format: double
             * @description The share of the records that have been calculated, from 0 to 1, or null if that is not known.
             */
            coverage: number | null;
            definitionId: string;
            fields: components["schemas"]["FieldScore"][];
            /** Format: int64 */
            files: number;
            /** Format: int64 */
            filesCalculated: number;
            /**
             * Format: int64
             * @description All that the table holds, or null if some have not been counted.
             */
            records: number | null;
            /**
             * Format: double
             * @description The share of the calculated records that are VALID, or null if there are none.
             */
            score: number | null;
            states: components["schemas"]["QualityStates"];
        };
        Move: {
            /** @enum {string} */
            from: "VALID" | "INCOMPLETE" | "INVALID" | "UNCHECKED";
            /** Format: int64 */
            records: number;
            /** @enum {string} */
            to: "VALID" | "INCOMPLETE" | "INVALID" | "UNCHECKED";
        };
        OIDC: {
            clientId?: string;
            issuer?: string;
        };
        Opening: {
            /** @description By default those of the rule, or else result with the one column id. */
            tables?: components["schemas"]["ResultTable"][];
        };
        Outbox: {
            /** @description The first 1,000 of the messages that wait to be sent. */
            pending: components["schemas"]["Pending"][];
            /** @description On AWS, the addresses whose owners have not yet agreed to get mail. */
            unconfirmed: string[];
            /** @description The names that enabled rules notify, and that lead to nobody. */
            unknown: string[];
        };
        PageChange: {
            items: components["schemas"]["Change"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageCorrection: {
            items: components["schemas"]["Correction"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageCorrectionLogEntry: {
            items: components["schemas"]["CorrectionLogEntry"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageEntityHealth: {
            items: components["schemas"]["EntityHealth"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageLoad: {
            items: components["schemas"]["Load"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PagePicture: {
            items: components["schemas"]["Picture"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageQualitySummary: {
            items: components["schemas"]["QualitySummary"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageRevision: {
            items: components["schemas"]["Revision"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageRule: {
            items: components["schemas"]["Rule"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageRun: {
            items: components["schemas"]["Run"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingChannel: {
            items: components["schemas"]["SettingChannel"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingEntity: {
            items: components["schemas"]["SettingEntity"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingGroup: {
            items: components["schemas"]["SettingGroup"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingPipeline: {
            items: components["schemas"]["SettingPipeline"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingPool: {
            items: components["schemas"]["SettingPool"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingRuntime: {
            items: components["schemas"]["SettingRuntime"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageSettingUser: {
            items: components["schemas"]["SettingUser"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        PageToken: {
            items: components["schemas"]["Token"][];
            /** @description The cursor of the next page, or null after the last. */
            next: string | null;
        };
        Part: {
            rows: {
                [key: string]: unknown;
            }[];
            /** @description By default result. */
            table?: string;
        };
        Pending: {
            /** Format: int64 */
            attempts: number;
            lastError?: string;
            /** Format: date-time */
            nextTry: string;
            subject: string;
            to: components["schemas"]["Recipient"];
        };
        Picture: {
            /** Format: date-time */
            at: string;
            by: string;
            /**
             * Format: int64
             * @description The records that have been calculated under the definition. States and scores are of these alone.
             */
            calculated: number;
            /** @description Every present file has been calculated under the definition. */
            complete: boolean;
            /**
             * Format: double
             * @description The share of the records that have been calculated, from 0 to 1, or null if that is not known.
             */
            coverage: number | null;
            /** @description The one that it was taken under. Not in lists. */
            definition?: components["schemas"]["QualityDefinition"];
            definitionId: string;
            entity: string;
            fields: components["schemas"]["FieldScore"][];
            /** Format: int64 */
            files: number;
            /** Format: int64 */
            filesCalculated: number;
            id: string;
            /** @description Stands for the source, its dialect, the zone and the key. */
            readingId: string;
            /**
             * Format: int64
             * @description All that the table holds, or null if some have not been counted.
             */
            records: number | null;
            /**
             * Format: double
             * @description The share of the calculated records that are VALID, or null if there are none.
             */
            score: number | null;
            /** @description The entity's definition is no longer the one that it was taken under, or its source is another. */
            stale: boolean;
            states: components["schemas"]["QualityStates"];
        };
        Pipeline: {
            description?: string;
            disabled?: boolean;
            loads: components["schemas"]["PipelineTable"][];
            name: string;
            notify?: string[];
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
        };
        PipelineSource: {
            dialect?: components["schemas"]["Dialect"];
            paging?: components["schemas"]["SourcePaging"];
            query?: string;
            source: string;
            table?: string;
        };
        PipelineTable: {
            allowExtra?: boolean;
            checks?: ("not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact")[];
            dedupe?: string;
            destinations?: components["schemas"]["Destination"][];
            freshness?: components["schemas"]["Thresholds"];
            from: components["schemas"]["PipelineSource"];
            into: string;
            maxRefused?: string;
            mode: string;
            steps?: components["schemas"]["Step"][];
        };
        PipelineTest: {
            /** @description By default the pipeline's main table. */
            entity?: string;
            records: {
                [key: string]: unknown;
            }[];
        };
        Plan: {
            changes: components["schemas"]["PlannedChange"][];
            /**
             * Format: int64
             * @description Give this when you apply, and just these changes are made, or none.
             */
            version: number;
            warnings: string[];
        };
        PlannedChange: {
            /** @enum {string} */
            action: "created" | "changed" | "disabled" | "deleted";
            fields?: string[];
            key: string;
            kind: string;
            note?: string;
        };
        Pool: {
            /** Format: int64 */
            limit: number;
            name: string;
        };
        Preview: {
            next: string[];
        };
        Principal: {
            name: string;
            role: string;
        };
        Problem: {
            detail: string;
            errors?: components["schemas"]["FieldError"][];
            /** Format: int64 */
            status: number;
            title: string;
            type: string;
        };
        Project: {
            channels?: components["schemas"]["Channel"][];
            entities: components["schemas"]["Entity"][];
            /** @description By rule id, the file that declares the rule. */
            files?: {
                [key: string]: string;
            };
            pipelines?: components["schemas"]["Pipeline"][];
            pools?: components["schemas"]["Pool"][];
            rules?: components["schemas"]["DeclaredRule"][];
            runtimes?: components["schemas"]["Runtime"][];
        };
        Proposal: {
            /** @description Each takes the place of the field with its name, and the others stay. A name alone removes a contract. */
            fields: components["schemas"]["Field"][];
            /** @description The entity's words for no value, if they are to change. */
            missing?: string[];
        };
        ProviderCode: {
            /** @description It must be one of the client's redirect addresses at the provider. */
            back: string;
            code: string;
            verifier: string;
        };
        ProviderSignIn: {
            address: string;
            state: string;
            verifier: string;
        };
        ProviderToken: {
            token: string;
        };
        Publication: {
            files: components["schemas"]["File"][];
            id: string;
            /** @description The server is in dev mode, and writes the files itself. Any other offers them as a zip. */
            writable: boolean;
        };
        QualityDefinition: {
            fields: components["schemas"]["Field"][];
            missing?: string[];
        };
        QualityStates: {
            /** Format: int64 */
            incomplete: number;
            /** Format: int64 */
            invalid: number;
            /** Format: int64 */
            valid: number;
        };
        QualitySummary: {
            /**
             * Format: int64
             * @description The fields whose contracts can be broken.
             */
            contracts: number;
            definitionId: string;
            entity: string;
            /** @description The newest. */
            picture?: components["schemas"]["Picture"];
            /** @description The newest. */
            recalculation?: components["schemas"]["QualityTask"];
        };
        QualityTask: {
            /** @description Empty if Assay started it. */
            by: string;
            /** @description The entity's when the task started. */
            definitionId: string;
            /** Format: date-time */
            ended?: string;
            entity: string;
            /**
             * Format: int64
             * @description All that the table has.
             */
            files: number;
            /**
             * Format: int64
             * @description Those whose earlier results still hold, and which are not read.
             */
            filesKept: number;
            /** Format: int64 */
            filesRead: number;
            id: string;
            /** @description The result of an impact preview, once it is DONE. */
            impact?: components["schemas"]["Impact"];
            /** @enum {string} */
            kind: "recalculation" | "impact";
            message: string;
            /**
             * Format: double
             * @description The share of the table's bytes that are done, from 0 to 1.
             */
            progress: number;
            /**
             * Format: int64
             * @description Those that it has read so far.
             */
            records: number;
            /** Format: date-time */
            started: string;
            /** @enum {string} */
            status: "RUNNING" | "DONE" | "ERROR" | "ABORTED";
        };
        Reason: {
            reason: string;
        };
        Recipient: {
            address: string;
            medium: string;
        };
        RecordCheck: {
            records: {
                [key: string]: unknown;
            }[];
        };
        Reference: {
            entity: string;
            fields: string[];
            name: string;
            parent?: boolean;
        };
        Result: {
            /** Format: int64 */
            checked: number;
            /** Format: int64 */
            failed: number;
            run: string;
            /** Format: date-time */
            started: string;
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
        };
        ResultTable: {
            columns: components["schemas"]["Field"][];
            name: string;
        };
        Return: {
            /** @description It must be one of the client's redirect addresses at the provider. */
            back: string;
        };
        Revision: {
            /**
             * Format: date-time
             * @description Absent, as by is, for one from before the history was kept.
             */
            at?: string;
            by?: string;
            /** @description The fields whose terms differ from those before. */
            changed: string[];
            current: boolean;
            definition: components["schemas"]["QualityDefinition"];
            /** @description The same whenever the definition is. */
            definitionId: string;
            note?: string;
            /**
             * Format: int64
             * @description Counts from 1, the oldest.
             */
            number: number;
        };
        Rule: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. Not in lists. */
            definition?: components["schemas"]["Definition"];
            description: string;
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            disabled: boolean;
            disabledReason?: string;
            /** @description What it checks has changed since its last run. If that passed, the status is AWAITING_RUN. */
            edited: boolean;
            entity: string;
            file?: string;
            id: string;
            /** @enum {string} */
            kind: "not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact";
            lastRun?: components["schemas"]["Run"];
            name: string;
            notify: string[];
            /** @description A cron text, or {cron, timezone, start}. Answers have the latter. */
            schedule?: string | components["schemas"]["Schedule"];
            /** @description It comes from the project's files. */
            seeded: boolean;
            severity: string;
            /** @enum {string} */
            state: "enabled" | "disabled" | "draft";
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        RuleCounts: {
            entity: {
                [key: string]: number;
            };
            kind: {
                [key: string]: number;
            };
            state: {
                [key: string]: number;
            };
            status: {
                [key: string]: number;
            };
            /** Format: int64 */
            total: number;
            trigger: {
                [key: string]: number;
            };
        };
        RuleID: {
            id: string;
        };
        RuleResults: {
            results: components["schemas"]["Result"][];
            rule: string;
        };
        Run: {
            /**
             * Format: int64
             * @description While a run lasts, only a request for that one run gives this and batchesDone.
             */
            batches: number;
            /** Format: int64 */
            batchesDone: number;
            by: string;
            /** Format: int64 */
            checked: number;
            /** @description The rule as it was at the start, with this run's arguments. Not in lists. */
            definition?: components["schemas"]["Definition"];
            draft: boolean;
            /** Format: date-time */
            ended: string | null;
            entity: string;
            /** @description Shared by the runs that shared a scan. */
            execution: string;
            /** Format: int64 */
            failed: number;
            id: string;
            /** @enum {string} */
            kind: "not_null" | "unique" | "foreign_key" | "accepted_values" | "range" | "length" | "pattern" | "token" | "expression" | "sql" | "row_count" | "aggregate" | "schema" | "freshness" | "custom" | "step" | "contract" | "correction" | "quality" | "impact";
            /** @description Not in lists. */
            log?: string[];
            message: string;
            /**
             * Format: date-time
             * @description The time that the rule took for the present, if that was not the start.
             */
            now?: string;
            /** @description An outside job feeds the run. */
            outside: boolean;
            /** @description The message without its counts. */
            remark: string;
            rule: string;
            ruleId: string;
            severity: string;
            /** Format: int64 */
            skipped: number;
            /** Format: date-time */
            started: string;
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
            tables: components["schemas"]["Table"][];
            trial: boolean;
            trigger: string;
            /** @description The run is RUNNING, but waits for capacity in its node pool. */
            waiting: boolean;
        };
        RunOptions: {
            /** @description Overrides the rule's arguments. The run is then a trial, which sets no status and notifies nobody. */
            args?: {
                [key: string]: string | number | boolean;
            };
            /** @description Records what a draft's code prints. */
            debug?: boolean;
            /** @description Makes the request safe to repeat: those of one caller with one key are the same runs, and must ask the same. */
            key?: string;
            /**
             * Format: date-time
             * @description The time that the rule takes for the present. It too makes the run a trial.
             */
            now?: string;
        };
        RunsRequest: {
            /** @description Overrides the rule's arguments. The run is then a trial, which sets no status and notifies nobody. */
            args?: {
                [key: string]: string | number | boolean;
            };
            /** @description Records what a draft's code prints. */
            debug?: boolean;
            entities?: string[];
            /** @description Makes the request safe to repeat: those of one caller with one key are the same runs, and must ask the same. */
            key?: string;
            /**
             * Format: date-time
             * @description The time that the rule takes for the present. It too makes the run a trial.
             */
            now?: string;
            /** @description Ids or names. */
            rules?: string[];
        };
        Runtime: {
            interpreter: string;
            name: string;
        };
        Schedule: {
            /** @description Five-field Unix cron, Quartz, or a name such as @daily. */
            cron: string;
            /** Format: date-time */
            start?: string;
            /** @description UTC by default. */
            timezone?: string;
        };
        Script: {
            /** @enum {string} */
            language: "python" | "javascript";
            /** @description A Python environment that an admin has declared. */
            runtime?: string;
            /** @description The tables of details, result first. By default result has the one column id. */
            tables?: components["schemas"]["ResultTable"][];
            text: string;
            /** @description The JSON that the code sees for an argument, for as long as that has the given text. */
            typed?: {
                [key: string]: components["schemas"]["TypedArg"];
            };
        };
        SettingChannel: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Channel"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingEntity: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Entity"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingGroup: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Group"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingPipeline: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Pipeline"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingPool: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Pool"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingRuntime: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["Runtime"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        SettingUser: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** @description What an edit sends back. A secret in it is hidden, and stays as it is if it is sent back so. */
            definition: components["schemas"]["User"];
            /** @description An edit has made it other than the file gives it. That stands until its definition changes there. */
            differs: boolean;
            file?: string;
            name: string;
            /** @description It comes from the project's files. */
            seeded: boolean;
            /** Format: date-time */
            updated: string;
            updatedBy: string;
            /**
             * Format: int64
             * @description An edit must give this back, so that one made from a stale copy is refused.
             */
            version: number;
        };
        Snippet: {
            python: string;
        };
        SourcePaging: {
            headers?: {
                [key: string]: string;
            };
            next?: string;
            param?: string;
            records?: string;
        };
        StageReport: {
            checks: components["schemas"]["CheckReport"][];
            entity: string;
            stage: string;
        };
        Started: {
            /** @description What was left out. */
            notes: string[];
            runs: components["schemas"]["Run"][];
        };
        Step: {
            clean?: boolean;
            script?: components["schemas"]["DeclaredScript"];
            transform?: components["schemas"]["Assignment"][];
            validate?: components["schemas"]["Validation"];
        };
        Suggestion: {
            code: string;
            remark: string;
        };
        Table: {
            columns: string[];
            name: string;
            /** Format: int64 */
            rows: number;
        };
        TableQuality: {
            /**
             * Format: int64
             * @description The fields whose contracts can be broken.
             */
            contracts: number;
            definition: components["schemas"]["QualityDefinition"];
            definitionId: string;
            entity: string;
            /** @description What is calculated now. It is absent if there is a problem. */
            measurement?: components["schemas"]["Measurement"];
            /** @description The newest. */
            picture?: components["schemas"]["Picture"];
            /** @description Why the table cannot be measured. */
            problem?: string;
            /** @description The newest. */
            recalculation?: components["schemas"]["QualityTask"];
            /** @description Not all of its present records are known to be calculated under its present definition. */
            stale: boolean;
            /**
             * Format: int64
             * @description The entity's.
             */
            version: number;
        };
        Template: {
            languages: string[];
            name: string;
            summary: string;
            title: string;
        };
        TemplateChoice: {
            entity: string;
            /** @enum {string} */
            language: "python" | "javascript";
            name?: string;
            template: string;
        };
        Tested: {
            items: components["schemas"]["TestedRecord"][];
        };
        TestedRecord: {
            failures: string[];
            input: {
                [key: string]: unknown;
            };
            output?: {
                [key: string]: string | null;
            };
            refusal?: string;
        };
        Thresholds: {
            errorAfter?: string;
            warnAfter?: string;
        };
        Token: {
            /** Format: date-time */
            created: string;
            createdBy: string;
            /** Format: date-time */
            expires?: string;
            id: string;
            name: string;
            role: string;
        };
        TokenRequest: {
            /** Format: date-time */
            expires?: string;
            /** @description Changes and runs are recorded under it. */
            name: string;
            /** @enum {string} */
            role: "viewer" | "analyst" | "admin";
        };
        Trial: {
            /** @description A user, a group or a channel. */
            name: string;
        };
        Tried: {
            attempts: components["schemas"]["Attempt"][];
        };
        TypedArg: {
            json: unknown;
            text: string;
        };
        User: {
            email: string;
            name: string;
            role: string;
        };
        Validation: {
            rules: string[];
            stage?: string;
        };
        ValidationReport: {
            load: string;
            pipeline: string;
            stages: components["schemas"]["StageReport"][];
            /** @enum {string} */
            status: "PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
        };
        Verdict: {
            /**
             * Format: int64
             * @description The rows in scope.
             */
            checked: number;
            message?: string;
            /**
             * Format: int64
             * @description How many parts were fed. If one is missing the request is refused, so that lost rows cannot make a pass.
             */
            parts: number;
            /** Format: int64 */
            skipped?: number;
            /**
             * @description By default the rule's tolerance and severity judge the rows of the result table.
             * @enum {string}
             */
            status?: "PASSED" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ERROR";
        };
        Vocabulary: {
            /** @description An admin has set up an assistant. */
            assistant: boolean;
            /** @description The server is in dev mode, so a seeded rule can be renamed and deleted. */
            dev: boolean;
            kinds: components["schemas"]["KindOfRule"][];
            policies: string[];
            templates: components["schemas"]["Template"][];
            tokens: string[];
            types: string[];
            validations: string[];
        };
        WholeHealthAt: {
            items: components["schemas"]["HealthAt"][];
        };
        WholeLink: {
            items: components["schemas"]["Link"][];
        };
        WholeRuleResults: {
            items: components["schemas"]["RuleResults"][];
        };
        Wish: {
            /** @description The custom rule as it stands, saved or not. */
            rule: components["schemas"]["Definition"];
            /** @description What the code should do, or do otherwise. */
            wish: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    applyProject: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Application"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    askAssistant: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Wish"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Suggestion"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getAuthConfig: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OIDC"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    download: {
        parameters: {
            query: {
                pass: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    beginSignIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Return"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderSignIn"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    signIn: {
        parameters: {
            query: {
                code: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finishSignIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProviderCode"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderToken"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listChanges: {
        parameters: {
            query?: {
                /** @description With key, lists only the changes to one thing. */
                kind?: "rule" | "draft" | "pipeline" | "correction" | "entity" | "runtime" | "pool" | "channel" | "user" | "group" | "token";
                /** @description Its id, or else its name. */
                key?: string;
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageChange"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listChannels: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingChannel"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createChannel: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Channel"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingChannel"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getChannel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingChannel"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateChannel: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Channel"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingChannel"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteChannel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportCorrections: {
        parameters: {
            query?: {
                /** @description By default those of every pipeline. */
                pipeline?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    importCorrections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CorrectionLibrary"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getCorrectionLog: {
        parameters: {
            query?: {
                pipeline?: string;
                /** @description A rule's id or name, or not_null. */
                rule?: string;
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
                /** @description A correction's id. */
                correction?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageCorrectionLogEntry"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    previewCorrection: {
        parameters: {
            query?: {
                /** @description The id of the correction that this is an edit of. */
                replacing?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CorrectionDefinition"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CorrectionPreview"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listCorrections: {
        parameters: {
            query?: {
                pipeline?: string;
                /** @description A rule's id or name, or not_null. */
                rule?: string;
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageCorrection"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createCorrection: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CorrectionDefinition"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Correction"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getCorrection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Correction"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateCorrection: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CorrectionDefinition"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Correction"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    removeCorrection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    disableCorrection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Correction"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enableCorrection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Correction"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prepareDownload: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Download"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Download"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    draftFromTemplate: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TemplateChoice"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Drafted"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ensureForeignKeys: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Ensure"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ensured"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listEntities: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingEntity"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createEntity: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Entity"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingEntity"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getEntity: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingEntity"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateEntity: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Entity"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingEntity"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteEntity: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listFields: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KnownFields"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getHealthTrend: {
        parameters: {
            query?: {
                limit?: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WholeHealthAt"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listEntityHealth: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageEntityHealth"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listGroups: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingGroup"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createGroup: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Group"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingGroup"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getGroup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingGroup"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateGroup: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Group"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingGroup"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteGroup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Liveness"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listLoads: {
        parameters: {
            query?: {
                pipeline?: string;
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageLoad"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getLoad: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Load"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abortLoad: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Load"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getCorrected: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                /** @description COLUMN:OP:VALUE, where OP is eq, ne, lt, le, gt, ge or contains; or COLUMN:empty or COLUMN:notEmpty. All must hold. */
                filter?: string[];
                /** @description Text in any column, in any letter case. */
                search?: string;
                /** @description A column. By default rows are in the order of the source. */
                sort?: string;
                order?: "asc" | "desc";
                /** @description The rows to pass over, for a page that no cursor leads to. */
                offset?: number;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Details"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportCorrected: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                format?: "csv" | "jsonl" | "parquet" | "xlsx";
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": unknown;
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportLoad: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRefused: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                /** @description COLUMN:OP:VALUE, where OP is eq, ne, lt, le, gt, ge or contains; or COLUMN:empty or COLUMN:notEmpty. All must hold. */
                filter?: string[];
                /** @description Text in any column, in any letter case. */
                search?: string;
                /** @description A column. By default rows are in the order of the source. */
                sort?: string;
                order?: "asc" | "desc";
                /** @description The rows to pass over, for a page that no cursor leads to. */
                offset?: number;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Details"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportRefused: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                format?: "csv" | "jsonl" | "parquet" | "xlsx";
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": unknown;
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getLoadReport: {
        parameters: {
            query?: {
                only?: "all" | "failed" | "passed";
                /** @description The most amendments of each check. /corrected has them all. */
                limit?: number;
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ValidationReport"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getStaged: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                /** @description COLUMN:OP:VALUE, where OP is eq, ne, lt, le, gt, ge or contains; or COLUMN:empty or COLUMN:notEmpty. All must hold. */
                filter?: string[];
                /** @description Text in any column, in any letter case. */
                search?: string;
                /** @description A column. By default rows are in the order of the source. */
                sort?: string;
                order?: "asc" | "desc";
                /** @description The rows to pass over, for a page that no cursor leads to. */
                offset?: number;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Details"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportStaged: {
        parameters: {
            query?: {
                /** @description By default the pipeline's main table. */
                entity?: string;
                format?: "csv" | "jsonl" | "parquet" | "xlsx";
            };
            header?: never;
            path: {
                /** @description A load's id, or a pipeline's name for its newest load. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": unknown;
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMe: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Principal"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getOpenAPI: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getOutbox: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Outbox"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listPipelines: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingPipeline"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createPipeline: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pipeline"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPipeline"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getPipeline: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPipeline"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updatePipeline: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pipeline"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPipeline"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deletePipeline: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    startLoad: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["LoadRequest"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Load"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    testPipeline: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PipelineTest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tested"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listPools: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingPool"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createPool: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pool"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPool"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getPool: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPool"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updatePool: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pool"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingPool"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deletePool: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listQuality: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageQualitySummary"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getQualityTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QualityTask"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abortQualityTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QualityTask"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listReferences: {
        parameters: {
            query?: {
                /** @description Only those from this one. */
                entity?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WholeLink"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    judgeRule: {
        parameters: {
            query?: {
                /** @description The id of the rule that this is an edit of. */
                replacing?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Definition"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Judgement"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    countRules: {
        parameters: {
            query?: {
                state?: "deployed" | "enabled" | "disabled" | "draft";
                status?: ("PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR")[];
                trigger?: ("MANUAL" | "SCHEDULE" | "ARRIVAL")[];
                kind?: string[];
                entity?: string;
                /** @description A part of the name or the id. */
                search?: string;
                /** @description The last run started at this time or later. */
                ranAfter?: string;
                /** @description The last run started before this time, or there has been none. */
                ranBefore?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RuleCounts"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRuleId: {
        parameters: {
            query: {
                name: string;
                /** @description Find a draft, though a deployed rule has its name. */
                draft?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RuleID"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    previewRule: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Definition"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listRuleResults: {
        parameters: {
            query: {
                /** @description Their ids. */
                rule: string[];
                /** @description For each rule. All together have at most 1,000. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WholeRuleResults"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listRules: {
        parameters: {
            query?: {
                state?: "deployed" | "enabled" | "disabled" | "draft";
                status?: ("PASSED" | "AWAITING_RUN" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR")[];
                trigger?: ("MANUAL" | "SCHEDULE" | "ARRIVAL")[];
                kind?: string[];
                entity?: string;
                /** @description A part of the name or the id. */
                search?: string;
                /** @description The last run started at this time or later. */
                ranAfter?: string;
                /** @description The last run started before this time, or there has been none. */
                ranBefore?: string;
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageRule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createRule: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Definition"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateRule: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Definition"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deployRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Deployment"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    disableRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Reason"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    duplicateRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Copy"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enableRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rule"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRuleFiles: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Publication"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkCode: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Issues"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    openRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Opening"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    publishRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Publication"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    runRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RunOptions"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRuleZip: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A rule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/zip": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listRuns: {
        parameters: {
            query?: {
                /** @description A rule's id or name. */
                rule?: string;
                entity?: string;
                status?: "PASSED" | "RUNNING" | "FAILED_MODERATE" | "FAILED_CRITICAL" | "ABORTED" | "ERROR";
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageRun"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    runRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RunsRequest"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abortRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getDetails: {
        parameters: {
            query?: {
                table?: string;
                /** @description COLUMN:OP:VALUE, where OP is eq, ne, lt, le, gt, ge or contains; or COLUMN:empty or COLUMN:notEmpty. All must hold. */
                filter?: string[];
                /** @description Text in any column, in any letter case. */
                search?: string;
                /** @description A column. By default rows are in the order of the source. */
                sort?: string;
                order?: "asc" | "desc";
                /** @description The rows to pass over, for a page that no cursor leads to. */
                offset?: number;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Details"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportDetails: {
        parameters: {
            query?: {
                table?: string;
                format?: "csv" | "jsonl" | "parquet" | "xlsx";
            };
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": unknown;
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finalizeRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A run's id. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Verdict"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getNotebook: {
        parameters: {
            query?: {
                table?: string;
            };
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ipynb+json": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    feedRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description A run's id. */
                id: string;
                /** @description Counted from 1. Sending a number again replaces that part. */
                part: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Part"];
            };
        };
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSnippet: {
        parameters: {
            query?: {
                table?: string;
            };
            header?: never;
            path: {
                /** @description A run's id, or a rule's id or name for its newest run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snippet"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listRuntimes: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingRuntime"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createRuntime: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Runtime"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingRuntime"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRuntime: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingRuntime"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateRuntime: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Runtime"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingRuntime"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteRuntime: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    previewSchedule: {
        parameters: {
            query: {
                cron: string;
                timezone?: string;
                start?: string;
                /** @description The present by default. */
                after?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preview"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getQuality: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TableQuality"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    comparePictures: {
        parameters: {
            query?: {
                /** @description By default the picture before the other. */
                from?: string;
                /** @description By default the newest. */
                to?: string;
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Comparison"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listDefinitions: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageRevision"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    restoreDefinition: {
        parameters: {
            query?: {
                /** @description The entity's version that the choice was made from. If there is a newer one, the answer is 409. */
                version?: number;
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
                /** @description A definitionId. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingEntity"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listDependencies: {
        parameters: {
            query?: {
                /** @description By default every field that the entity names. */
                field?: string[];
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Dependencies"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getFindings: {
        parameters: {
            query?: {
                /** @description COLUMN:OP:VALUE, where OP is eq, ne, lt, le, gt, ge or contains; or COLUMN:empty or COLUMN:notEmpty. All must hold. */
                filter?: string[];
                /** @description Text in any column, in any letter case. */
                search?: string;
                /** @description A column. By default rows are in the order of the source. */
                sort?: string;
                order?: "asc" | "desc";
                /** @description The rows to pass over, for a page that no cursor leads to. */
                offset?: number;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Details"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportFindings: {
        parameters: {
            query?: {
                format?: "csv" | "jsonl" | "parquet" | "xlsx";
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/jsonl": unknown;
                    "application/vnd.apache.parquet": unknown;
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": unknown;
                    "text/csv; charset=utf-8": unknown;
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    previewImpact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Proposal"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QualityTask"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listPictures: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PagePicture"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    measure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Picture"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getPicture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Picture"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    recalculate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QualityTask"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkRecords: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description An entity's name. */
                table: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordCheck"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckedRecords"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    testNotification: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Trial"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tried"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listTokens: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageToken"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TokenRequest"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revokeToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listUsers: {
        parameters: {
            query?: {
                /** @description The next of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageSettingUser"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createUser: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["User"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingUser"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingUser"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateUser: {
        parameters: {
            query: {
                /** @description The version that the edit was made from. If there is a newer one, the answer is 409. */
                version: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["User"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingUser"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteUser: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getVocabulary: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Vocabulary"];
                };
            };
            /** @description Error */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
