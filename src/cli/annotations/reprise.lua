---@meta _
-- The Lua API of Reprise, for the Lua language server. It is never run.
-- game.lua, beside this file, has what differs from game to game: the names and the fields.

-- Vectors

---Two floats. It never changes; `with` gives a changed copy.
---@class vec2
---@field x number
---@field y number
---@field length fun(self: vec2): number
---@field distance fun(self: vec2, other: vec2): number
---@field dot fun(self: vec2, other: vec2): number
---@field cross fun(self: vec2, other: vec2): number
---@field normalize fun(self: vec2): vec2
---@field lerp fun(self: vec2, other: vec2, share: number): vec2
---@field with fun(self: vec2, parts: { x?: number, y?: number }): vec2
---@field unpack fun(self: vec2): number, number
---@operator add(vec2): vec2
---@operator sub(vec2): vec2
---@operator mul(vec2|number): vec2
---@operator div(vec2|number): vec2
---@operator unm: vec2

---With no arguments it is zero.
---@param x number
---@param y number
---@return vec2
---@overload fun(): vec2
function vec2(x, y) end

---Three floats. It never changes; `with` gives a changed copy.
---@class vec3
---@field x number
---@field y number
---@field z number
---@field length fun(self: vec3): number
---@field distance fun(self: vec3, other: vec3): number
---@field dot fun(self: vec3, other: vec3): number
---@field cross fun(self: vec3, other: vec3): vec3
---@field normalize fun(self: vec3): vec3
---@field lerp fun(self: vec3, other: vec3, share: number): vec3
---@field with fun(self: vec3, parts: { x?: number, y?: number, z?: number }): vec3
---@field unpack fun(self: vec3): number, number, number
---@operator add(vec3): vec3
---@operator sub(vec3): vec3
---@operator mul(vec3|number): vec3
---@operator div(vec3|number): vec3
---@operator unm: vec3

---With no arguments it is zero.
---@param x number
---@param y number
---@param z number
---@return vec3
---@overload fun(): vec3
function vec3(x, y, z) end

---Four floats. It never changes; `with` gives a changed copy.
---@class vec4
---@field x number
---@field y number
---@field z number
---@field w number
---@field length fun(self: vec4): number
---@field distance fun(self: vec4, other: vec4): number
---@field dot fun(self: vec4, other: vec4): number
---@field normalize fun(self: vec4): vec4
---@field lerp fun(self: vec4, other: vec4, share: number): vec4
---@field with fun(self: vec4, parts: { x?: number, y?: number, z?: number, w?: number }): vec4
---@field unpack fun(self: vec4): number, number, number, number
---@operator add(vec4): vec4
---@operator sub(vec4): vec4
---@operator mul(vec4|number): vec4
---@operator div(vec4|number): vec4
---@operator unm: vec4

---With no arguments it is zero.
---@param x number
---@param y number
---@param z number
---@param w number
---@return vec4
---@overload fun(): vec4
function vec4(x, y, z, w) end

---Red, green, blue and opacity. It never changes; `with` gives a changed copy.
---@class color
---@field r number
---@field g number
---@field b number
---@field a number
---@field length fun(self: color): number
---@field distance fun(self: color, other: color): number
---@field dot fun(self: color, other: color): number
---@field normalize fun(self: color): color
---@field lerp fun(self: color, other: color, share: number): color
---@field with fun(self: color, parts: { r?: number, g?: number, b?: number, a?: number }): color
---@field unpack fun(self: color): number, number, number, number
---@operator add(color): color
---@operator sub(color): color
---@operator mul(color|number): color
---@operator div(color|number): color
---@operator unm: color

---With no arguments it is black.
---@param r number
---@param g number
---@param b number
---@param a? number # By default 1.
---@return color
---@overload fun(): color
function color(r, g, b, a) end

---A rotation. It never changes; `with` gives a changed copy.
---@class quat
---@field x number
---@field y number
---@field z number
---@field w number
---@field length fun(self: quat): number
---@field distance fun(self: quat, other: quat): number
---@field dot fun(self: quat, other: quat): number
---@field normalize fun(self: quat): quat
---@field slerp fun(self: quat, other: quat, share: number): quat
---@field with fun(self: quat, parts: { x?: number, y?: number, z?: number, w?: number }): quat
---@field unpack fun(self: quat): number, number, number, number
---@field inverse fun(self: quat): quat
---@field to_euler fun(self: quat): vec3 # In degrees.
---@operator add(quat): quat
---@operator sub(quat): quat
---@operator mul(quat): quat
---@operator mul(vec3): vec3
---@operator div(quat|number): quat
---@operator unm: quat

---With no arguments it is the identity.
---@param x number
---@param y number
---@param z number
---@param w number
---@return quat
---@overload fun(): quat
function quat(x, y, z, w) end

---@param degrees vec3 # Pitch, yaw and roll.
---@return quat
function quat_from_euler(degrees) end

---@param axis vec3
---@param radians number
---@return quat
function quat_from_axis_angle(axis, radians) end

-- Fields

---@class rp.FieldType

---A default, whose type the field takes, or a `Field` with or without its options.
---@alias rp.FieldOrDefault rp.FieldType|function|number|boolean|string|vec2|vec3|vec4|quat|color

---@class rp.FieldOptions
---@field default? any
---@field label? string
---@field tooltip? string
---@field unit? string
---@field widget? string
---@field range? [number, number] # The least and greatest that a scene or a command may give.
---@field was? string # Former names, separated by commas.
---@field hidden? boolean # Not shown in an inspector.
---@field read_only? boolean # Shown in an inspector, but not editable there.
---@field transient? boolean # Not in scene files, and not replicated.
---@field unhashed? boolean # Left out of the hash, so the simulation must not depend on it.

---@class rp.EnumOptions: rp.FieldOptions
---@field cases string[]

---@class rp.StructOptions: rp.FieldOptions
---@field fields table<string, rp.FieldOrDefault>

---@class rp.OptionalOptions: rp.FieldOptions
---@field of rp.FieldOrDefault

---@class rp.ArrayOptions: rp.FieldOptions
---@field of rp.FieldOrDefault
---@field count integer

---@class rp.ListOptions: rp.FieldOptions
---@field of rp.FieldOrDefault
---@field capacity integer

---The types of fields. One that needs no options can stand alone, as in `owner = Field.actor`.
---@class rp.Field
---@field bool fun(options?: rp.FieldOptions): rp.FieldType
---@field int8 fun(options?: rp.FieldOptions): rp.FieldType
---@field int16 fun(options?: rp.FieldOptions): rp.FieldType
---@field int32 fun(options?: rp.FieldOptions): rp.FieldType
---@field int64 fun(options?: rp.FieldOptions): rp.FieldType
---@field uint8 fun(options?: rp.FieldOptions): rp.FieldType
---@field uint16 fun(options?: rp.FieldOptions): rp.FieldType
---@field uint32 fun(options?: rp.FieldOptions): rp.FieldType
---@field uint64 fun(options?: rp.FieldOptions): rp.FieldType
---@field float fun(options?: rp.FieldOptions): rp.FieldType
---@field double fun(options?: rp.FieldOptions): rp.FieldType
---@field fixed fun(options?: rp.FieldOptions): rp.FieldType
---@field vec2 fun(options?: rp.FieldOptions): rp.FieldType
---@field vec3 fun(options?: rp.FieldOptions): rp.FieldType
---@field vec4 fun(options?: rp.FieldOptions): rp.FieldType
---@field quat fun(options?: rp.FieldOptions): rp.FieldType
---@field color fun(options?: rp.FieldOptions): rp.FieldType
---@field actor fun(options?: rp.FieldOptions): rp.FieldType
---@field string fun(options?: rp.FieldOptions): rp.FieldType
---@field asset fun(options?: rp.FieldOptions): rp.FieldType
---@field enum fun(options: rp.EnumOptions): rp.FieldType
---@field struct fun(options: rp.StructOptions): rp.FieldType
---@field optional fun(options: rp.OptionalOptions): rp.FieldType
---@field array fun(options: rp.ArrayOptions): rp.FieldType
---@field list fun(options: rp.ListOptions): rp.FieldType
Field = {}

-- Declarations

---@class rp.Data
---@field name string
---@field fields? table<string, rp.FieldOrDefault> # They are laid out in the order of their names.

---@class rp.SavedData: rp.Data
---@field was? string # Former names, separated by commas.
---@field version? integer # Raise it when a value's meaning changes, and give a `migrate`.
---Mends an older save's value. Fails with `return false, "why"`.
---@field migrate? fun(self: any, old: (fun(path: string): any), version: integer): boolean?, string?

---@alias rp.MessageHook fun(self: any, actor: Actor, message: any, name: rp.MessageName)

---@class rp.Collision
---@field other Actor # At an end, it may be dead.
---@field begins boolean # Otherwise the touch has ended.
---@field trigger boolean
---@field point vec3
---@field normal vec3 # From the other actor toward this one.
---@field speed number # Of the approach.

---@class rp.AnimationEvent
---@field name string
---@field clip string
---@field time number # In the clip, in seconds.

---What a component can have, and what the file of a `script` component returns.
---@class rp.Hooks
---@field awake? fun(self: any, actor: Actor): boolean?, string? # Fails with `return false, "why"`.
---@field start? fun(self: any, actor: Actor)
---@field on_enable? fun(self: any, actor: Actor)
---@field on_disable? fun(self: any, actor: Actor)
---@field on_destroy? fun(self: any, actor: Actor)
---@field fixed_update? fun(self: any, actor: Actor, dt: number)
---@field update? fun(self: any, actor: Actor, dt: number)
---@field late_update? fun(self: any, actor: Actor, dt: number)
---@field on_changed? fun(self: any, actor: Actor, path: string)
---@field on_message? rp.MessageHook|rp.MessageHooks
---@field on_collision? fun(self: any, actor: Actor, collision: rp.Collision)
---@field on_animation_event? fun(self: any, actor: Actor, event: rp.AnimationEvent)
---@field on_environment_preview? fun(self: any, actor: Actor)
---@field suspend? fun(self: any)
---@field resume? fun(self: any, actor: Actor)
---@field deinit? fun(self: any)

---@class rp.Component: rp.SavedData, rp.Hooks
---@field state? table<string, rp.FieldOrDefault> # Fields that belong to the simulation, and not to scenes.
---@field embedded? boolean # Present exactly when the actor's type lists it.
---@field required? rp.ComponentName[]
---@field subscribes? rp.MessageName[] # The published messages that it gets.
---@field can_disable? boolean
---@field always? boolean # Its tick hooks run while the world is paused too.
---@field runtime_only? boolean # Hidden in an editor.

---The `self` of its methods can have any field. To have them checked, put a `type` annotation of
---`declared.NAME` above its `local`.
---@class rp.DeclaredComponent: rp.Hooks
---@field [string] any

---@class rp.Resource: rp.SavedData
---@field state? table<string, rp.FieldOrDefault> # Fields that belong to the simulation, and not to scenes.

---@class rp.Command: rp.SavedData
---@field required? table<string, rp.ComponentName|[rp.ComponentName, string]> # By argument, with a reason or not.
---@field run? fun(arguments: any, player: integer): boolean?, string? # Rejects with `return false, "why"`.

---@class rp.Swarm: rp.SavedData
---@field capacity? integer
---@field position? string # The field by which spatial queries find a row.
---@field radius? string|number # A field, or one radius for every row.
---@field layer? integer

---@class rp.Subsystem
---@field name string
---@field subscribes? rp.MessageName[]
---@field always? boolean # It ticks while the world is paused too.
---@field start? fun()
---@field fixed_update? fun(dt: number)
---@field update? fun(dt: number)
---@field mid_update? fun(dt: number) # After the update systems and the swarms.
---@field on_message? fun(message: any, name: rp.MessageName)|rp.SubsystemMessageHooks

---@class rp.ActorType
---@field name string
---@field components? rp.ComponentName[]
---@field defaults? rp.Components
---@field was? string # Former names, separated by commas.

---@class rp.System
---@field name string
---@field reads? (rp.ComponentName|rp.ResourceName|rp.SwarmName)[]
---@field writes? (rp.ComponentName|rp.ResourceName|rp.SwarmName)[]
---@field optional_reads? rp.ComponentName[]
---@field optional_writes? rp.ComponentName[]
---@field lookups? rp.ComponentName[] # What it reads of other actors than the row's.
---@field with? rp.ComponentName[]
---@field without? rp.ComponentName[]
---@field spatial? boolean # It makes spatial queries.
---@field always? boolean # It runs while the world is paused too.
---@field include_inactive? boolean
---@field row? fun(actor: Actor, dt: number) # Runs for each matching actor.
---@field run? fun(dt: number) # Runs once.

---@class rp.Invariant
---@field name string
---@field holds? fun(): boolean?, string?, ...: Actor # If it does not hold, also why and for whom.

---@class rp.Metric
---@field name string
---@field first_tick? fun(): boolean? # The metric is the first tick after which this holds.
---@field measure? fun(): integer? # Runs at the end. Nil means "never".

---@class rp.Game
---@field fixed_update? (rp.SystemName|"sync")[]
---@field update? (rp.SystemName|"sync")[]
---@field late_update? (rp.SystemName|"sync")[]
---@field tick_rate? integer
---@field integer_only? boolean
---@field players? integer
---@field instruction_budget? integer # For one call and the hooks that it sets off.
---@field memory_limit_mb? integer # For one world's Lua.
---@field load_data? fun(): boolean?, string? # Fails with `return false, "why"`.
---@field setup? fun(): boolean?, string? # Fails with `return false, "why"`.
---@field finished? fun(): boolean?
---@field report? fun()
---@field bot? fun(player: integer)
---@field frame? fun(frame: rp.Frame) # Runs once for each picture, and can only read the world.

---The screen is 720 units high, with (0, 0) at its top left.
---@class rp.Frame
---@field player integer # The first player at this machine.
---@field players integer # How many sit at it.
---@field dt number # Real seconds since the last frame.
---@field time number # Real seconds since the first.
---@field size vec2 # Of the screen.
---@field pointer vec2 # Where the mouse is on the screen.
---@field ray_origin vec3 # Of the ray under the mouse.
---@field ray_direction vec3
---@field error? string # Why the latest save or load failed.
---@field session? rp.Session # Nil unless this machine is in one.
---@field session_error? string # Why the latest session could not begin, or was cut off.
---@field results rp.CommandResult[] # This machine's commands that were settled since the last frame.
---@field state table # The frame's own, to write at will. It outlasts loads and reloads.
---@field held fun(control: string): boolean
---@field pressed fun(control: string): boolean # Whether it went down since the last frame.
---@field input fun(player: integer): rp.Input? # What that player is about to give, to change at will.
---@field issue fun(command: rp.CommandName, values?: table): boolean, string?
---@field set_camera fun(camera: Actor?) # For this frame.
---@field capture_pointer fun() # For this frame: hides it and holds it in the middle of the screen.
---@field text fun(text: string|number, style?: rp.ScreenText)
---@field sprite fun(sprite: rp.ScreenSprite)
---@field save fun(name: string)
---@field load fun(name: string)
---@field quit fun()
---@field host fun(options?: rp.HostOptions)
---@field join fun(options?: rp.JoinOptions) # The host's world takes the place of this one.
---@field leave fun()

---@class rp.JoinOptions
---@field address? string # "HOST:PORT", "HOST" or ":PORT". 127.0.0.1:7667 if left out.
---@field spectate? boolean

---@class rp.HostOptions: rp.JoinOptions
---@field max_players? integer # The game's `players` if left out.
---@field min_players? integer # The first tick waits for so many.

---@class rp.Session
---@field stage "joining"|"waiting"|"running"
---@field address string # Where it listens, or what it has joined.
---@field is_host boolean
---@field is_stalled boolean # No tick can run until more comes from another machine.
---@field present integer[] # The players who are there.
---@field confirmed_tick integer
---@field round_trip_milliseconds integer

---@class rp.ScreenItem
---@field position? vec2|number[]
---@field anchor? vec2|number[] # The point of it that is at `position`: { 0.5, 0.5 } is its middle.
---@field color? color|number[] # White if left out.

---@class rp.ScreenText: rp.ScreenItem
---@field height? number # Of a line. 24 if left out.
---@field font? string

---@class rp.ScreenSprite: rp.ScreenItem
---@field size? vec2|number[]
---@field texture? string # Without one it is a plain rectangle.
---@field atlas_columns? integer
---@field atlas_rows? integer
---@field frame? integer

---Declares data and hooks for actors.
---@param declaration rp.Component
---@return rp.DeclaredComponent|any
function Component(declaration) end

---Declares one value for the whole world.
---@param declaration rp.Resource
---@return rp.Resource
function Resource(declaration) end

---Declares what `Messages` can send or publish.
---@param declaration rp.SavedData
---@return rp.SavedData
function Message(declaration) end

---Declares a signal for the host to present.
---@param declaration rp.Data
---@return rp.Data
function Cue(declaration) end

---Declares what `Events` can note.
---@param declaration rp.Data
---@return rp.Data
function Event(declaration) end

---Declares what must hold after every tick.
---@param declaration rp.Invariant
---@return rp.Invariant
function Invariant(declaration) end

---Declares an integer that is measured in each run.
---@param declaration rp.Metric
---@return rp.Metric
function Metric(declaration) end

---Declares what each player gives in each tick.
---@param declaration rp.SavedData
---@return rp.SavedData
function Input(declaration) end

---Declares an order that a player can issue.
---@param declaration rp.Command
---@return rp.Command
function Command(declaration) end

---Declares many light rows that are not actors.
---@param declaration rp.Swarm
---@return rp.Swarm
function Swarm(declaration) end

---Declares hooks that run once for the world.
---@param declaration rp.Subsystem
---@return rp.Subsystem
function Subsystem(declaration) end

---Declares a list of components, with defaults of its own.
---@param declaration rp.ActorType
---@return rp.ActorType
function ActorType(declaration) end

---Declares a pass over actors, for a phase of `Game` to list.
---@param declaration rp.System
---@return rp.System
function System(declaration) end

---Declares the rules of the game as a whole.
---@param declaration rp.Game
---@return rp.Game
function Game(declaration) end

-- Actors

---@class rp.Properties
---@field position vec3
---@field rotation quat
---@field rotation_euler vec3 # The rotation in degrees.
---@field scale vec3
---@field parent? Actor # Assigning it is queued.
---@field active boolean # Assigning it is queued.
---@field name string
---@field layer integer
---@field scene string

---It compares with `==`, and works as a key. A component that it lacks reads as `nil`.
---@class Actor: rp.Properties, rp.Components
---@field alive boolean # The only property that a dead actor can be asked.
---@field id string # Read-only.
---@field type? rp.ActorTypeName # Read-only.
---@field global_position vec3 # Read-only.
---@field global_rotation quat # Read-only.

---@class rp.SpawnValues: rp.Properties, rp.Components

---The value of a proxy, as plain tables. Take one before the value is replaced or moved.
---@generic T
---@param proxy T
---@return T
function copy(proxy) end

---Inside a hook or a system, changes to what exists are queued until the next boundary.
---@class rp.Actors
Actors = {}

---The values are in place before `awake`. Nothing of it can be read until the next boundary.
---@param type? rp.ActorTypeName
---@param values? rp.SpawnValues
---@return Actor
function Actors.spawn(type, values) end

---@param prefab string # Its path, such as "prefabs/cart.json".
---@param properties? rp.Properties
---@return Actor root
function Actors.instantiate(prefab, properties) end

---Despawns its descendants too.
---@param actor Actor
---@return boolean accepted
---@return string? reason
function Actors.despawn(actor) end

---Sets the position, and has the actor drawn there at once and not on its way there.
---@param actor Actor
---@param position vec3|number[]
---@return boolean accepted
---@return string? reason
function Actors.teleport(actor, position) end

---@param actor Actor
---@param name rp.ComponentName
---@return boolean accepted
---@return string? reason
function Actors.add(actor, name) end

---@param actor Actor
---@param name rp.ComponentName
---@return boolean accepted
---@return string? reason
function Actors.remove(actor, name) end

---@param actor Actor?
---@param name rp.ComponentName
---@return boolean
function Actors.has(actor, name) end

---Adds or overwrites. What `values` leaves out gets its default.
---@param actor Actor
---@param name rp.ComponentName
---@param values? table
---@return boolean accepted
---@return string? reason
function Actors.put(actor, name, values) end

---Sets the fields given.
---@param actor Actor
---@param name rp.ComponentName
---@param values table
---@return boolean accepted
---@return string? reason
function Actors.set(actor, name, values) end

---@param actor Actor
---@param name rp.ComponentName
---@param enabled boolean
---@return boolean accepted
---@return string? reason
function Actors.set_enabled(actor, name, enabled) end

---Not in a system.
---@param actor Actor?
---@param name rp.ComponentName
---@return boolean
function Actors.enabled(actor, name) end

---Keeps the global pose, where assigning `parent` keeps the local one. Not in a system.
---@param child Actor
---@param parent Actor?
---@return boolean accepted
---@return string? reason
function Actors.set_parent_in_place(child, parent) end

---Not in a system.
---@param actor Actor
---@param tag string
---@return boolean accepted
---@return string? reason
function Actors.add_tag(actor, tag) end

---Not in a system.
---@param actor Actor
---@param tag string
---@return boolean accepted
---@return string? reason
function Actors.remove_tag(actor, tag) end

---@param actor Actor?
---@param tag string
---@return boolean
function Actors.has_tag(actor, tag) end

---@param controller Actor
---@param pawn Actor?
---@return boolean accepted
---@return string? reason
function Actors.possess(controller, pawn) end

---@param controller Actor?
---@return Actor?
function Actors.pawn_of(controller) end

---@param pawn Actor?
---@return Actor?
function Actors.controller_of(pawn) end

---Whether it and all its ancestors are active.
---@param actor Actor?
---@return boolean
function Actors.effectively_active(actor) end

---Not in a system.
---@param id string
---@return Actor?
function Actors.find(id) end

---@param name string
---@return Actor[]
function Actors.named(name) end

---@param tag string
---@return Actor[]
function Actors.tagged(tag) end

---@param type rp.ActorTypeName
---@return Actor[]
function Actors.of_type(type) end

---@param actor Actor
---@return Actor[]
function Actors.children(actor) end

---@param actor Actor
---@return string[]
function Actors.tags(actor) end

---@param actor Actor
---@return rp.ComponentName[]
function Actors.components(actor) end

---Loops over the effectively active actors, each with the components named.
---"?name" makes one optional, and "!name" leaves out the actors that have it.
---@param ... rp.QueryTerm
---@return fun(): Actor, any, any, any, any, any, any, any, any
function Actors.each(...) end

---How many actors `each` would give.
---@param ... rp.QueryTerm
---@return integer
function Actors.count(...) end

-- The world

---The running tick. Read-only.
---@class rp.Tick
---@field number integer
---@field fixed_step integer
---@field dt number # In seconds.
---@field time number # In seconds.
---@field seed integer
---@field paused boolean
Tick = {}

---Each resource, by its name.
---@class rp.Resources
Resources = {}

---Each subsystem's verbs, by its name. Not in a system.
---@class rp.Subsystems
Subsystems = {}

---What belongs to no actor.
---@class rp.World
World = {}

---@param paused boolean
function World.set_paused(paused) end

---Not in a system.
---@param layer integer
---@param presented boolean
function World.set_layer_presented(layer, presented) end

---@param layer integer
---@return boolean
function World.layer_presented(layer) end

---Writes to the world's logger. Not in a system.
---@param text string
function World.log(text) end

---@alias rp.Key integer|Actor

---@class rp.Delivery
---@field after_ticks? integer
---@field always? boolean # Ticks count while the world is paused too.
---@field key? rp.Key # For `Messages.cancel`.

---Values that reach `on_message` hooks.
---@class rp.Messages
Messages = {}

---@param actor Actor
---@param name rp.MessageName
---@param values? table
---@param options? rp.Delivery
---@return boolean accepted
---@return string? reason
function Messages.send(actor, name, values, options) end

---Sends it to all that subscribe.
---@param name rp.MessageName
---@param values? table
---@param options? rp.Delivery
---@return boolean accepted
---@return string? reason
function Messages.publish(name, values, options) end

---@param actor Actor? # `nil` for a published one.
---@param name rp.MessageName
---@param key? rp.Key
---@return boolean accepted
---@return string? reason
function Messages.cancel(actor, name, key) end

---Events for the host to present.
---@class rp.Cues
Cues = {}

---@param name rp.CueName
---@param values? table
---@param key? rp.Key # By default the running actor.
function Cues.emit(name, values, key) end

---@class rp.Events
Events = {}

---@param subject Actor?
---@param name rp.EventName
---@param values? table
function Events.note(subject, name, values) end

---Gives the event just noted its causes: the latest tick's events of this name about the subject.
---@param subject Actor?
---@param name rp.EventName
function Events.because(subject, name) end

---Each returns whether it holds, and if not, why and for whom.
---@class rp.Predicates
Predicates = {}

---@return boolean, string?, Actor?
function Predicates.all_in_range() end

---@param name rp.ComponentName|rp.ResourceName
---@param path string
---@param least number
---@param most number
---@return boolean, string?, Actor?
function Predicates.all_within(name, path, least, most) end

---@param name rp.ComponentName?
---@param low vec3|table
---@param high vec3|table
---@return boolean, string?, Actor?
function Predicates.all_inside(name, low, high) end

---@param id string
---@return boolean, string?
function Predicates.id_alive(id) end

---@param name? rp.ComponentName|rp.ResourceName
---@return boolean, string?, Actor?
function Predicates.references_alive(name) end

---@class rp.CommandResult
---@field command rp.CommandName
---@field player integer
---@field reason? string # Why it failed. `nil` on success.

---Players count from 0.
---@class rp.Players
Players = {}

---Read-only.
---@param player integer
---@return rp.Input
function Players.input(player) end

---In `bot` or `setup`.
---@param player integer
---@param values? rp.Input
function Players.give_input(player, values) end

---In `bot` or `setup`.
---@param player integer
---@param command rp.CommandName
---@param values? table
function Players.issue(player, command, values) end

---Those of the last tick. In `bot` or `report`.
---@return rp.CommandResult[]
function Players.results() end

---Groups of actors that come and go together.
---@class rp.Scenes
Scenes = {}

---In `load_data` or `setup`.
---@param path string
function Scenes.define(path) end

---Not in a system.
---@param name string # What was defined.
---@param scene? string # By default `name`.
function Scenes.open(name, scene) end

---Not in a system.
---@param scene string
function Scenes.close(scene) end

---Not in a system.
---@param scene string
---@param presented boolean
function Scenes.set_presented(scene, presented) end

---@param scene string
---@return boolean
function Scenes.presented(scene) end

---Files, by their paths from the project.
---@class rp.Assets
Assets = {}

---Not in a system.
---@param path string
function Assets.request(path) end

---Not in a system.
---@param path string
function Assets.release(path) end

---Not in a system.
---@param path string
function Assets.hold_pack(path) end

---Not in a system.
---@param path string
function Assets.release_pack(path) end

---In `load_data` or `setup`.
---@param path string
function Assets.load_data(path) end

---What `load_data` read.
---@param path string
---@return string? bytes
function Assets.data(path) end

---Numbers that follow from the seed, the tick, a key and a stream, as C's do.
---@class rp.Random
Random = {}

---@param key rp.Key
---@param stream integer
---@param least integer
---@param most integer # It can be drawn too.
---@return integer
function Random.range(key, stream, least, most) end

---From 0 up to, but not including, 1.
---@param key rp.Key
---@param stream integer
---@return number
function Random.float(key, stream) end

-- Spatial queries

---@class rp.SpatialOptions
---@field layers? integer[]
---@field tag? string
---@field ignore? Actor
---@field actors? boolean # Finds actors, and no rows unless `swarm` is given.
---@field swarm? rp.SwarmName # Finds its rows, and no actors unless `actors` is given.
---@field limit? integer

---It has either `actor`, or `swarm` and `row`.
---@class rp.Hit
---@field position vec3
---@field radius number
---@field distance number
---@field actor? Actor
---@field swarm? rp.SwarmName
---@field row? integer

---Hits come nearest first. A system needs `spatial = true`.
---@class rp.Spatial
Spatial = {}

---@param center vec3
---@param radius number
---@param options? rp.SpatialOptions
---@return rp.Hit[]
function Spatial.in_sphere(center, radius, options) end

---@param low vec3
---@param high vec3
---@param options? rp.SpatialOptions
---@return rp.Hit[]
function Spatial.in_box(low, high, options) end

---@param from vec3
---@param to vec3
---@param radius? number
---@param options? rp.SpatialOptions
---@return rp.Hit[]
function Spatial.on_segment(from, to, radius, options) end

---Its `limit` is 1 by default.
---@param point vec3
---@param max_distance? number
---@param options? rp.SpatialOptions
---@return rp.Hit[]
function Spatial.nearest(point, max_distance, options) end

-- Swarms

---Indices count from 0, and rows are copies.
---@class rp.Swarms
Swarms = {}

---In a system it is queued, and gives `true`.
---@param name rp.SwarmName
---@param values? table
---@return integer|boolean index
---@return string? reason
function Swarms.spawn(name, values) end

---@param name rp.SwarmName
---@param index integer
---@return boolean accepted
---@return string? reason
function Swarms.retire(name, index) end

---Has the row drawn where this step leaves it, and not on its way there.
---@param name rp.SwarmName
---@param index integer
---@return boolean accepted
---@return string? reason
function Swarms.teleport(name, index) end

---@param name rp.SwarmName
function Swarms.clear(name) end

---@param name rp.SwarmName
---@return integer
function Swarms.count(name) end

---@param name rp.SwarmName
---@param index integer
---@return table? row
function Swarms.get(name, index) end

---Sets the fields given.
---@param name rp.SwarmName
---@param index integer
---@param values table
function Swarms.set(name, index, values) end

---Loops over indices and rows.
---@param name rp.SwarmName
---@return fun(): integer, table
function Swarms.each(name) end
