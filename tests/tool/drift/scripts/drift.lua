-- Holds the annotations against the running API, and prints each name that only one of them has.
-- What cannot be listed is found by trying the words in the binding's own string literals.
local function words_of(text)
    local words = {}
    for word in text:gmatch("[%w_]+") do
        words[word] = true
    end
    return words
end

local function read_annotations(text)
    local api = { classes = {}, globals = {}, options = {} }
    local class, options
    for line in text:gmatch("[^\n]+") do
        local name, parents = line:match("^%-%-%-@class ([%w.]+):?(.*)")
        local field = line:match("^%-%-%-@field ([%w_]+)")
        local library, member = line:match("^function (%w+)%.([%w_]+)")
        local global = line:match("^function ([%w_]+)%(") or line:match("^(%w+) = {}")
        options = line:match("^%-%-%-@param declaration (%S+)") or line:match("options%??:? (rp%.%w+)") or options
        if name then
            class = { parents = parents, fields = {}, operators = {} }
            api.classes[name] = class
        elseif field then
            class.fields[field] = options or true
            options = nil
        elseif line:find("^%-%-%-@operator") then
            class.operators[line:match("@operator (%w+)")] = true
        elseif library then
            api.classes["rp." .. library].fields[member] = options or true
            options = nil
        elseif global then
            api.globals[global] = options or true
            options = nil
        end
    end
    return api
end

local function fields_of(api, name, fields)
    fields = fields or {}
    local class = api.classes[name] or { parents = "", fields = {} }
    for field, options in pairs(class.fields) do
        fields[field] = options
    end
    for parent in class.parents:gmatch("[%w.]+") do
        fields_of(api, parent, fields)
    end
    return fields
end

local function compare(subject, annotated, real)
    for name in pairs(annotated) do
        if not real[name] then
            print(("only annotated: %s %s"):format(subject, name))
        end
    end
    for name in pairs(real) do
        if not annotated[name] then
            print(("not annotated: %s %s"):format(subject, name))
        end
    end
end

local function those(words, test)
    local passed = {}
    for word in pairs(words) do
        passed[word] = test(word) or nil
    end
    return passed
end

local function readable(value, words)
    return those(words, function(word)
        return pcall(function() return value[word] end)
    end)
end

local function compare_globals(api, words)
    local standard = words_of [[_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal
        rawget rawlen rawset require select setmetatable string table tonumber tostring type utf8 xpcall]]
    local globals = those(_G, function(name) return not standard[name] end)
    compare("standard", standard, those(_G, function(name) return standard[name] end))
    for name, members in pairs {
        math = [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad
            random sin sqrt tan tointeger type ult]],
        string = "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper",
        table = "concat insert move pack remove sort unpack",
        utf8 = "char charpattern codepoint codes len offset",
    } do
        compare(name, words_of(members), readable(_G[name], _G[name]))
    end
    compare("global", api.globals, globals)
    for _, file in ipairs { "assets/project.luacheckrc", "assets/own.luacheckrc" } do
        local listed = words_of(Assets.data(file):match("read_globals = (%b{})"):gsub("= %b{}", ""))
        compare(file, listed, globals)
    end
    for name in pairs(globals) do
        if type(_G[name]) ~= "function" and name ~= "Resources" and name ~= "Subsystems" then
            local library = _G[name]
            compare(name, fields_of(api, "rp." .. name), readable(library, name == "Tick" and words or library))
        end
    end
end

local function compare_vectors(api, words)
    local operators = {
        add = function(v) return v + v end,
        sub = function(v) return v - v end,
        mul = function(v) return v * v end,
        div = function(v) return v / v end,
        mod = function(v) return v % v end,
        pow = function(v) return v ^ v end,
        idiv = function(v) return v // v end,
        concat = function(v) return v .. v end,
        unm = function(v) return -v end,
        len = function(v) return #v end,
        call = function(v) return v() end,
    }
    for _, name in ipairs { "vec2", "vec3", "vec4", "quat", "color" } do
        local value = _G[name]()
        local members = readable(value, words)
        compare(name, fields_of(api, name), those(members, function(member)
            return type(value[member]) ~= "function" or pcall(value[member], value, value, 0)
        end))
        compare(name, api.classes[name].operators, those(operators, function(operator)
            return pcall(operators[operator], value)
        end))
    end
end

local function compare_actors(api, words)
    local actor = Actors.spawn(nil)
    local properties = readable(actor, words)
    for _, component in ipairs { "transform", "spatial", "script" } do
        properties[component] = nil
    end
    compare("Actor", fields_of(api, "Actor"), properties)
    compare("rp.Properties", fields_of(api, "rp.Properties"), those(properties, function(name)
        return pcall(function() actor[name] = actor[name] end)
    end))
end

local function compare_call_options(api, words)
    local calls = {
        ["rp.Delivery"] = function(options) Messages.publish("ping", nil, options) end,
        ["rp.SpatialOptions"] = function(options) Spatial.nearest(vec3(), 1, options) end,
    }
    for class, call in pairs(calls) do
        compare(class, fields_of(api, class), those(words, function(word)
            local _, why = pcall(call, { [word] = print })
            return not (why or ""):find("there is no option")
        end))
    end
end

-- `form` has a place for the key. Each try loads a game, which is why these words are fewer.
local function compare_keys(subject, annotated, form, words)
    compare(subject, annotated, those(words, function(word)
        return not Subsystems.probe.complaint(form:format(word)):find(('has no %%a+ "%s"'):format(word))
    end))
end

local function compare_declarations(api, words)
    for name, class in pairs(api.globals) do
        if class ~= true then
            compare_keys(name, fields_of(api, class), name .. "{ [%q] = 'a' }", words)
        end
    end
    local tried = {}
    for name, class in pairs(fields_of(api, "rp.Field")) do
        local annotated = fields_of(api, class)
        local form = "Cue{ name = 'a', fields = { a = Field." .. name .. "{ [%q] = 'a' } } }"
        -- The plain types share one list of options, so one of them stands for the rest.
        if not tried[class] then
            compare_keys("Field." .. name, annotated, form, words)
        end
        tried[class] = true
    end
end

Message { name = "ping" }

Game {
    instruction_budget = 100000000,
    load_data = function()
        for _, file in ipairs { "reprise.lua", "words", "declaring_words", "project.luacheckrc", "own.luacheckrc" } do
            Assets.load_data("assets/" .. file)
        end
    end,
    setup = function()
        local api = read_annotations(Assets.data("assets/reprise.lua"))
        local words = words_of(Assets.data("assets/words") .. " x y z w r g b a")
        compare_globals(api, words)
        compare_vectors(api, words)
        compare_actors(api, words)
        compare_call_options(api, words)
        compare_declarations(api, words_of(Assets.data("assets/declaring_words")))
        print("compared")
    end,
}
