//! The colours that all pictures share.

use crate::grid::Colour;

pub(super) const WALL: Colour = Colour::hex(0x171a2b);
pub(super) const UNREACHED: Colour = Colour::hex(0xeceef3);
pub(super) const UNKNOWN: Colour = Colour::hex(0xa9aebd);
pub(super) const TOO_NARROW: Colour = Colour::hex(0xfbdcb4);
pub(super) const PAPER: Colour = Colour::WHITE;
pub(super) const TEXT: Colour = Colour::hex(0x2b2f42);
/// A route over a coloured field, and one over the user's own picture.
pub(super) const ROUTE: Colour = Colour::hex(0xffd633);
pub(super) const ROUTE_ON_PICTURE: Colour = Colour::hex(0xe8194b);
pub(super) const ROUTE_ON_RED: Colour = Colour::hex(0x1546d6);
pub(super) const START: Colour = Colour::hex(0x0a9e4a);
pub(super) const END: Colour = Colour::hex(0xe8194b);
pub(super) const NOTICE: Colour = Colour::hex(0xff8a00);
