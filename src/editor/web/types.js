// The shapes of the protocol's messages, as docs/editor-protocol.md describes them.

/**
 * @typedef {object} Session
 * @property {string} project
 * @property {string | null} scene
 * @property {"edit" | "play"} mode
 * @property {{edit: boolean, viewport: boolean, rebuild: boolean}} can
 * @property {boolean} paused
 * @property {boolean} tweaks
 * @property {boolean} finished
 * @property {string | null} fault
 * @property {string | null} recording
 * @property {number} generation
 * @property {{state: "ok" | "building" | "failed", log: string | null}} build
 * @property {{dirty: boolean, undo: string | null, redo: string | null, conflict: boolean, errors: string | null,
 *   preview: string | null} | null} document
 */

/**
 * @typedef {object} Clock
 * @property {number} tick
 * @property {number} actors
 * @property {{on: boolean, first: number, last: number, bytes: number, budget: number}} history
 */

/**
 * @typedef {object} FieldType
 * @property {string} type
 * @property {string[]} [cases]
 * @property {Field[]} [fields]
 * @property {number} [capacity]
 * @property {FieldType} [element]
 */

/**
 * @typedef {FieldType & {name: string, label?: string, tooltip?: string, unit?: string, widget?: string,
 *   range?: [number, number], read_only?: boolean, transient?: boolean, unhashed?: boolean}} Field
 */

/**
 * @typedef {object} DeclaredType
 * @property {string} name
 * @property {Field[]} fields
 * @property {any} defaults
 * @property {"attachable" | "embedded" | "mandatory"} [storage]
 * @property {string[]} [required]
 * @property {boolean} [runtime_only]
 * @property {boolean} [previews]
 */

/**
 * @typedef {object} Schema
 * @property {number} tick_rate
 * @property {DeclaredType[]} components
 * @property {DeclaredType[]} resources
 * @property {DeclaredType[]} swarms
 * @property {{name: string, components: string[]}[]} actor_types
 */

/**
 * @typedef {object} TreeRow
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} type
 * @property {number} depth
 * @property {number} children
 * @property {boolean} active
 * @property {string | null} [prefab]
 * @property {boolean} [inner]
 */

/**
 * A component or a resource.
 * @typedef {object} WatchedValue
 * @property {string} name
 * @property {any} value
 * @property {boolean} [enabled]
 * @property {boolean} [runtime]
 * @property {boolean} [removable]
 * @property {string[]} [authored]
 * @property {string[]} [pending]
 */

/**
 * @typedef {object} WatchedActor
 * @property {string} id
 * @property {string | number} handle
 * @property {string | null} type
 * @property {string | null} name
 * @property {string | null} parent
 * @property {string[]} tags
 * @property {number} layer
 * @property {boolean} active
 * @property {string | null} [prefab]
 * @property {boolean} [inner]
 * @property {number[]} position
 * @property {WatchedValue[]} components
 */

/** @typedef {{name: string, count: number, capacity: number, rows: {index: number, value: any}[]}} WatchedSwarm */
/** @typedef {{actor?: WatchedActor, resource?: WatchedValue, swarm?: WatchedSwarm, gone?: boolean}} Watched */

/** @typedef {{actor?: string, resource?: string, swarm?: string, offset?: number, limit?: number}} Selection */
/** @typedef {{actor?: string, component?: string, resource?: string, field?: string}} Address */

export {};
