// Shows the engine's signals on one monitor.
import GLib from 'gi://GLib';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {Cover} from './cover.js';
import {Indicator} from './indicator.js';
import {MARGIN, unitOf} from './look.js';
import {Overlay, banner, veil} from './overlay.js';
import {Timer} from './timer.js';

const SILENCE_SECONDS = 7; // the engine sends a dot or a verdict more often than this
const KEY_SECONDS = 15; // it waits 10 s for the key, after opening the camera
const VEIL_SECONDS = 60;
const LETTERS_PER_SECOND = 15;
const DRAWN = ['Dot', 'Tint', 'Hint', 'Guide', 'Smile', 'Progress', 'Preview'];

export class Display {
    constructor(engine, monitor) {
        this._engine = engine;
        this._monitor = monitor;
        this._cover = null;
        this._banner = new Overlay();
        this._veil = new Overlay();
        this._indicator = new Indicator(engine);
        this._silence = new Timer(() => this._cancel());
        Main.sessionMode.connectObject('updated', () => this._clear(), this); // such as a lock, in mid-request
        engine.listen((signal, values) => this._hear(signal, values));
    }

    get area() {
        const {width, height, mmPerPixel} = this._monitor;
        return [width, height].map(side => (side - 2 * MARGIN * unitOf(this._monitor)) * mmPerPixel);
    }

    destroy() {
        Main.sessionMode.disconnectObject(this);
        this._banner.hide();
        this._close();
        this._clear();
    }

    _hear(signal, values) {
        if (!DRAWN.includes(signal)) {
            this[`on${signal}`]?.(...values);
        } else if (this._cover) {
            this._expectMore();
            this._cover[signal](...values);
            if (signal === 'Tint')
                this._reportTint(this._tints++);
        }
    }

    onAsking(title) {
        this._open(title, true);
    }

    onStarting(title) {
        this._open(title, false);
    }

    onVerdict(passed, message, triesLeft) {
        this._close();
        const seconds = passed ? 1 : Math.clamp(message.length / LETTERS_PER_SECOND, 3, 10);
        this._banner.show(banner(this._monitor, passed, message, triesLeft), seconds);
    }

    onFinished() {
        this._close();
    }

    onVeil(red, green, blue, opacity) {
        this._veil.hide();
        if (opacity > 0 && !this._cover && !Main.sessionMode.isLocked)
            this._veil.show(veil(this._monitor, [red, green, blue], opacity), VEIL_SECONDS);
    }

    onWatching(state) {
        this._indicator.show(state);
    }

    _open(title, asks) {
        this._close();
        this._banner.hide();
        this._veil.hide();
        this._tints = 0;
        const agree = () => {
            this._expectMore();
            this._engine.tell('AnswerDisplay', '(b)', [true]);
        };
        this._cover = new Cover(this._monitor, title, {asks, agree, cancel: () => this._cancel()});
        this._expectMore();
        this._cover.afterPaint('ready', () => this._engine.tell('DisplayReady'));
    }

    _reportTint(number) {
        this._cover.afterPaint('tint', () => this._engine.tell('TintShown', '(ud)', [number, GLib.get_monotonic_time() / 1e6]));
    }

    _expectMore() {
        this._silence.start(this._cover.asks ? KEY_SECONDS : SILENCE_SECONDS);
    }

    _clear() {
        this._cancel();
        this._veil.hide();
        this._indicator.hide();
    }

    // The screen is given back first, whether or not the engine still hears.
    _cancel() {
        if (this._cover) {
            this._close();
            this._engine.tell('AnswerDisplay', '(b)', [false]);
        }
    }

    _close() {
        this._silence.stop();
        this._cover?.destroy();
        this._cover = null;
    }
}
