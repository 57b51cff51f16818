//! The events of one track. Only what a drum needs is interpreted, and the rest is stepped over by
//! its length, so that no value in it can stop a song.

/// An event, and the ticks since its track began.
#[derive(Clone, Copy)]
pub struct Ticked<'a> {
    pub tick: u64,
    pub message: Message<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Message<'a> {
    /// A status and two data bytes, of which the second is 0 if the message has only one.
    Channel([u8; 3]),
    /// What follows the opening `F0`.
    Exclusive(&'a [u8]),
    Tempo {
        microseconds_per_beat: u32,
    },
    /// The last of every track, even where the file leaves it out.
    End,
    Other,
}

/// Why an event cannot be read.
#[derive(Clone, Copy)]
pub enum Fault {
    /// The file ends within it.
    Truncated,
    Damaged,
}

/// Reads up to the track's end or its first fault.
#[derive(Clone)]
pub struct Track<'a> {
    /// To the end of the file, since a stated length may fall within the last event.
    bytes: &'a [u8],
    stated_length: usize,
    position: usize,
    tick: u64,
    /// The standard has meta and system events cancel it, but real files carry on.
    running_status: Option<u8>,
    is_over: bool,
}

impl<'a> Track<'a> {
    pub fn new(bytes: &'a [u8], stated_length: usize) -> Self {
        Self {
            bytes,
            stated_length,
            position: 0,
            tick: 0,
            running_status: None,
            is_over: false,
        }
    }

    /// The bytes read so far.
    pub fn position(&self) -> usize {
        self.position
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let taken = self.bytes[self.position..].get(..count);
        let taken = taken.ok_or(Fault::Truncated)?;
        self.position += count;
        Ok(taken)
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        Ok(self.take(1)?[0])
    }

    /// Seven bits to a byte, for up to four bytes.
    fn quantity(&mut self) -> Result<u32, Fault> {
        let mut value = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            value = value << 7 | u32::from(byte & 0x7F);
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Fault::Damaged)
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.quantity()?;
        self.take(count as usize)
    }

    fn message(&mut self) -> Result<Message<'a>, Fault> {
        if self.position >= self.stated_length {
            return Ok(Message::End);
        }
        self.tick += u64::from(self.quantity()?);
        Ok(match self.byte()? {
            first @ ..0x80 => self.channel_message(first)?,
            status @ 0x80..0xF0 => {
                self.running_status = Some(status);
                let first = self.byte()?;
                self.channel_message(first)?
            }
            0xF0 => Message::Exclusive(self.counted_bytes()?),
            0xF7 => self.counted_bytes().map(|_| Message::Other)?,
            0xFF => match (self.byte()?, self.counted_bytes()?) {
                (0x2F, _) => Message::End,
                (0x51, &[high, middle, low, ..]) => Message::Tempo {
                    microseconds_per_beat: u32::from_be_bytes([0, high, middle, low]),
                },
                _ => Message::Other,
            },
            // Time code, song position and clocks belong on the wire, but recorders keep them.
            0xF1 | 0xF3 => self.take(1).map(|_| Message::Other)?,
            0xF2 => self.take(2).map(|_| Message::Other)?,
            0xF4.. => Message::Other,
        })
    }

    fn channel_message(&mut self, first: u8) -> Result<Message<'a>, Fault> {
        let status = self.running_status.ok_or(Fault::Damaged)?;
        let second = match status {
            0xC0..0xE0 => 0,
            // A velocity or a controller that was turned up past its top means the top.
            _ => self.byte()?.min(0x7F),
        };
        Ok(Message::Channel([status, first, second]))
    }
}

impl<'a> Iterator for Track<'a> {
    type Item = Result<Ticked<'a>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_over {
            return None;
        }
        let message = self.message();
        self.is_over = matches!(message, Ok(Message::End) | Err(_));
        let tick = self.tick;
        Some(message.map(|message| Ticked { tick, message }))
    }
}
