// The verdict's banner and the watcher's veil. Clicks and keys pass through them, and they end by themselves.
import Clutter from 'gi://Clutter';
import St from 'gi://St';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {AMBER, DARK, GREEN, LIGHT, MUTED, addCentred, card, label, layer, pixels, unitOf} from './look.js';
import {Timer} from './timer.js';

const LETTERS_IN_LINE = 60;
const FEW_TRIES = ['No tries left. Use your password.', '1 try left'];

export class Overlay {
    constructor() {
        this._actor = null;
        this._end = new Timer(() => this.hide());
    }

    show(actor, seconds) {
        this.hide();
        this._actor = actor;
        Main.uiGroup.add_child(actor);
        global.compositor.disable_unredirect(); // or a full-screen window would hide it
        this._end.start(seconds);
    }

    hide() {
        this._end.stop();
        if (this._actor) {
            this._actor.destroy();
            global.compositor.enable_unredirect();
        }
        this._actor = null;
    }
}

export function veil(monitor, colour, opacity) {
    return layer(monitor, {style: `background-color: rgba(${colour}, ${opacity.toFixed(3)})`});
}

export function banner(monitor, passed, message, triesLeft) {
    const unit = unitOf(monitor), middle = {y_align: Clutter.ActorAlign.CENTER};
    const disc = new St.Bin({
        width: 5 * unit, height: 5 * unit, ...middle,
        style: `background-color: rgb(${passed ? GREEN : AMBER}); border-radius: ${pixels(3 * unit)}`,
        child: label(3.2 * unit, DARK, {text: passed ? '✓' : '!'}),
    });
    const words = new St.BoxLayout({orientation: Clutter.Orientation.VERTICAL, style: `margin: 0 ${pixels(unit)}`, ...middle});
    if (message.length > LETTERS_IN_LINE)
        words.width = 72 * unit;
    words.add_child(label(2.4 * unit, LIGHT, {text: message}));
    if (!passed && triesLeft >= 0)
        words.add_child(label(2 * unit, MUTED, {text: FEW_TRIES[triesLeft] ?? `${triesLeft} tries left`}));
    const box = card(0.5 * unit, {y: Math.round(3 * unit)});
    box.request_mode = Clutter.RequestMode.HEIGHT_FOR_WIDTH; // so that it grows with wrapped words
    box.add_child(disc);
    box.add_child(words);
    const whole = layer(monitor);
    addCentred(whole, box, Clutter.AlignAxis.X_AXIS);
    return whole;
}
