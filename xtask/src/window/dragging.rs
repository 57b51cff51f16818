//! A file manager's side of dropping a file, by the XDND protocol.

use std::path::Path;

use anyhow::{Result, ensure};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::desktop::{Picture, Place, Seat};

const VERSION: u32 = 5;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndEnter, XdndPosition, XdndStatus, XdndDrop, XdndSelection, XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

/// Holds a file over a place and lets go. Returns the editor's picture from while it was held.
pub fn drop_file(seat: &mut Seat<'_>, file: &Path, [x, y]: Place) -> Result<Picture> {
    let (connection, screen) = x11rb::connect(None)?;
    let (atoms, editor) = (Atoms::new(&connection)?.reply()?, seat.editor_window()?);
    let (source, root) = (
        connection.generate_id()?,
        connection.setup().roots[screen].root,
    );
    let (unseen, plain) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    connection.create_window(0, source, root, 0, 0, 1, 1, 0, unseen, 0, &plain)?;
    connection.set_selection_owner(source, atoms.XdndSelection, CURRENT_TIME)?;
    let tell = |kind, [a, b, c, d]: [u32; 4]| -> Result<()> {
        let message = ClientMessageEvent::new(32, editor, kind, [source, a, b, c, d]);
        let sent = connection.send_event(false, editor, EventMask::NO_EVENT, message)?;
        Ok(sent.check()?)
    };

    tell(atoms.XdndEnter, [VERSION << 24, atoms.UriList, NONE, NONE])?;
    let position = [0, x << 16 | y, CURRENT_TIME, atoms.XdndActionCopy];
    tell(atoms.XdndPosition, position)?;
    seat.wait_for("the editor to accept a file", |_| {
        match connection.poll_for_event()? {
            Some(Event::SelectionRequest(asked)) => {
                let list = format!("file://{}\r\n", file.display()).into_bytes();
                let (to, property) = (asked.requestor, asked.property);
                connection.change_property8(
                    PropMode::REPLACE,
                    to,
                    property,
                    asked.target,
                    &list,
                )?;
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: asked.time,
                    requestor: to,
                    selection: asked.selection,
                    target: asked.target,
                    property,
                };
                (connection.send_event(false, to, EventMask::NO_EVENT, answer)?).check()?;
                Ok(false)
            }
            Some(Event::ClientMessage(status)) if status.type_ == atoms.XdndStatus => {
                ensure!(status.data.as_data32()[1] & 1 == 1, "the file was refused");
                Ok(true)
            }
            _ => Ok(false),
        }
    })?;
    let held = seat.settle()?;
    tell(atoms.XdndDrop, [0, CURRENT_TIME, 0, 0])?;
    seat.settle()?;
    Ok(held)
}
