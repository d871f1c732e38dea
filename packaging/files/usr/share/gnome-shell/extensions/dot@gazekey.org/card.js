// What is asking, what will happen, the keys, and during an enrolment the mirror.
import Clutter from 'gi://Clutter';
import Cogl from 'gi://Cogl';
import GdkPixbuf from 'gi://GdkPixbuf';
import Gio from 'gi://Gio';
import St from 'gi://St';

import {ADVICE, LIGHT, MUTED, card, label} from './look.js';
import {arrow, drawing, smiley} from './shapes.js';

const FLICKER = 'The screen may flicker between green and violet.';
const KEYS = 'Enter starts  ·  Escape cancels';
const CANCELLING = 'Escape or a click cancels';
const STEPS = [
    ['Follow the dot\nand smile', cairo => smiley(cairo, 1, LIGHT)],
    ['Then turn your head\nthe way of the arrow', cairo => {
        cairo.translate(-8.5, 0);
        arrow(cairo, 1, 0, 1);
    }],
];
const {VERTICAL} = Clutter.Orientation, {CENTER} = Clutter.ActorAlign;

export class Card {
    constructor(unit, title) {
        this.actor = card(unit, {orientation: VERTICAL, width: 76 * unit});
        this._mirror = new Clutter.Actor({height: 34 * unit, content_gravity: Clutter.ContentGravity.RESIZE_ASPECT, visible: false});
        this._advice = label(2.4 * unit, ADVICE, {text: ' '});
        this._keys = label(2.4 * unit, LIGHT, {text: KEYS});
        const heading = label(3.6 * unit, LIGHT, {text: title}), flicker = label(2 * unit, MUTED, {text: FLICKER});
        [this._mirror, heading, this._advice, steps(unit), flicker, this._keys].forEach(child => this.actor.add_child(child));
    }

    started() {
        this._keys.text = CANCELLING;
    }

    advise(text) {
        this._advice.text = text || ' '; // so that the card stands still
    }

    preview(jpeg) {
        this._mirror.set({visible: jpeg.length > 0, content: jpeg.length ? decode(jpeg) : null});
    }
}

function steps(unit) {
    const row = new St.BoxLayout({x_align: CENTER});
    for (const [text, paint] of STEPS) {
        const step = new St.BoxLayout({orientation: VERTICAL, width: 29 * unit}), picture = drawing(unit, 4.6, paint);
        picture.x_align = CENTER;
        step.add_child(picture);
        step.add_child(label(2.4 * unit, LIGHT, {text}));
        row.add_child(step);
    }
    return row;
}

function decode(jpeg) {
    const picture = GdkPixbuf.Pixbuf.new_from_stream(Gio.MemoryInputStream.new_from_bytes(jpeg), null);
    const {width, height, rowstride} = picture;
    const content = St.ImageContent.new_with_preferred_size(width, height);
    const cogl = global.stage.context.get_backend().get_cogl_context();
    content.set_bytes(cogl, picture.read_pixel_bytes(), Cogl.PixelFormat.RGB_888, width, height, rowstride);
    return content;
}
