ardour { ["type"] = "dsp", name = "Batterhead Notes" }

-- Sends the score while the transport rolls. The host check appends the definition of `score`, a
-- list of { sample, { status, data, data } }.

function dsp_ioconfig()
  return { { midi_in = 1, midi_out = 1, audio_in = 0, audio_out = 0 } }
end

function dsp_run(_, _, samples)
  if not Session:transport_rolling() then
    return
  end
  local start = Session:transport_sample()
  for _, event in ipairs(score) do
    local offset = event[1] - start
    if 0 <= offset and offset < samples then
      midiout[#midiout + 1] = { time = offset + 1, data = event[2] }
    end
  end
end
