-- Makes and saves a session in which a MIDI track plays the plugin, with a preset loaded and one
-- knob turned after that. The master bus is as wide as the plugin, so an export has every output.

local folder, name, channels = arg[1], arg[2], tonumber(arg[3])
local rate, knob_name, position = tonumber(arg[4]), arg[5], tonumber(arg[6])

AudioEngine:set_backend("None (Dummy)", "", "")
local session = assert(create_session(folder, "session", rate), "cannot create the session")

local function build()
  local master = session:master_out()
  while master:n_inputs():n_audio() < channels do
    assert(master:input():add_port("", nil, ARDOUR.DataType("audio")) == 0, "cannot widen the master")
  end

  local track = session:new_midi_track(
    ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1), ARDOUR.ChanCount(ARDOUR.DataType("audio"), channels),
    false, ARDOUR.PluginInfo(), nil, nil, 1, "Drums",
    ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, true):front()

  local function add(processor, place)
    -- Adding a missing plugin would crash Ardour.
    assert(not processor:isnil(), "Ardour has not found plugin " .. place)
    assert(track:add_processor_by_index(processor, place, nil, true) == 0, "cannot add " .. place)
    processor:activate()
    return processor
  end
  add(ARDOUR.LuaAPI.new_luaproc(session, "Batterhead Notes"), 0)
  local insert = add(ARDOUR.LuaAPI.new_plugin(session, name, ARDOUR.PluginType.VST3, ""), 1)

  -- Each of the plugin's channels goes straight to the master's of the same number.
  for _, route in ipairs({ track, master }) do
    route:panner_shell():set_bypassed(true)
  end
  track:output():disconnect_all(nil)
  for channel = 0, channels - 1 do
    local to = master:input():audio(channel):name()
    assert(track:output():audio(channel):connect(to) == 0, "cannot connect " .. to)
  end

  local plugin = insert:to_insert():plugin(0)
  local preset = assert(plugin:preset_by_label("kit"), "Ardour has not found the preset")
  assert(plugin:load_preset(preset), "cannot load the preset")

  local knob = 0
  while plugin:parameter_label(knob) ~= knob_name do
    knob = knob + 1
    assert(knob < plugin:parameter_count(), "there is no " .. knob_name)
  end
  assert(ARDOUR.LuaAPI.set_processor_param(insert, knob, position), "cannot turn the knob")
end

build()
-- The plugin hears of the knob with the next block of audio.
sleep(0.5)
assert(session:save_state("", false, false, false, false, false) == 0, "cannot save")
collectgarbage()
close_session()
