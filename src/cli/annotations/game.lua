---@meta _
-- What reprise.lua needs to know of a game, in a form that fits any.
-- `reprise schema` writes a file like this with one game's own names and fields.

---@alias rp.ComponentName string
---@alias rp.ResourceName string
---@alias rp.SwarmName string
---@alias rp.MessageName string
---@alias rp.CueName string
---@alias rp.EventName string
---@alias rp.CommandName string
---@alias rp.ActorTypeName string
---@alias rp.SystemName string
---@alias rp.QueryTerm string
---@alias rp.Input table

---@class rp.Components
---@field [string] any

---@class rp.Resources
---@field [string] any

---@class rp.Subsystems
---@field [string] table<string, function>

---@class rp.MessageHooks
---@field [string] rp.MessageHook

---@class rp.SubsystemMessageHooks
---@field [string] fun(message: any, name: string)
