// One request's full screen. It holds the keyboard until it is destroyed.
import Clutter from 'gi://Clutter';
import Shell from 'gi://Shell';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {Card} from './card.js';
import {DARK, GREY, MARGIN, addCentred, label, layer, unitOf} from './look.js';
import {Mark} from './mark.js';

const FOLLOW = 'Follow the dot and smile; then the arrow'; // the card has said so
const ANNOUNCEMENT = 'A dot will appear. Follow it and smile.\nThen turn your head the way of the arrow.';
const ENTER = [Clutter.KEY_Return, Clutter.KEY_KP_Enter, Clutter.KEY_ISO_Enter];

export class Cover {
    constructor(monitor, title, {asks, agree, cancel}) {
        const unit = this._unit = unitOf(monitor);
        const line = (size, y, text) => label(size * unit, DARK, {x: 0, y, width: monitor.width, text, visible: false});
        this.asks = asks;
        this._monitor = monitor;
        this._card = new Card(unit, title);
        this._title = line(2, 3.6 * unit, title);
        this._announcement = line(3.6, monitor.height / 2 - 4.5 * unit, ANNOUNCEMENT);
        this._hint = line(2.8, 0.68 * monitor.height - 2 * unit, '');
        this._mark = new Mark(unit);
        this._actor = layer(monitor, {reactive: true, clip_to_allocation: true, style: `background-color: rgb(${DARK})`});
        addCentred(this._actor, this._card.actor, Clutter.AlignAxis.BOTH);
        for (const child of [this._title, this._announcement, this._hint, this._mark.actor])
            this._actor.add_child(child);
        this._afterPaint = new Map();
        this._actor.connect('captured-event', (_actor, event) => this._onEvent(event, agree, cancel));
        global.stage.connectObject('after-paint', (_stage, view) => this._painted(view), this._actor);
        Main.uiGroup.add_child(this._actor);
        Main.pushModal(this._actor, {actionMode: Shell.ActionMode.NONE}); // popped when the actor is destroyed
        if (!asks)
            this._card.started();
    }

    destroy() {
        this._actor.destroy();
    }

    // A later action of the same name replaces one whose picture was never painted.
    afterPaint(name, action) {
        this._afterPaint.set(name, action);
        this._actor.queue_redraw();
    }

    Dot(x, y) {
        if (this._card.actor.visible)
            this.Tint(...GREY);
        this._announcement.hide();
        this._hint.show();
        const {width, height} = this._monitor, margin = MARGIN * this._unit;
        this._mark.moveTo(width / 2 + x * (width / 2 - margin), height / 2 - y * (height / 2 - margin));
    }

    Tint(...colour) {
        if (this._card.actor.visible) { // it would keep the tint's light from the face
            this._card.actor.hide();
            this._title.show();
            this._announcement.show();
        }
        this._actor.style = `background-color: rgb(${colour.some(Boolean) ? colour : GREY})`;
    }

    Hint(text) {
        this._hint.text = text === FOLLOW ? '' : text;
        this._card.advise(this._hint.text);
    }

    Guide(...guide) {
        this._mark.show({guide});
    }

    Smile(smile) {
        this._mark.show({smile});
    }

    Progress(progress) {
        this._mark.show({progress});
    }

    Preview(jpeg, advice) {
        this._card.preview(jpeg);
        this._card.advise(advice);
    }

    _onEvent(event, agree, cancel) {
        const type = event.type();
        const key = type === Clutter.EventType.KEY_PRESS && event.get_key_symbol();
        const isHeld = event.get_flags() & Clutter.EventFlags.FLAG_REPEATED; // from the prompt before this one
        if (key === Clutter.KEY_Escape || type === Clutter.EventType.BUTTON_PRESS || type === Clutter.EventType.TOUCH_BEGIN) {
            cancel();
        } else if (ENTER.includes(key) && !isHeld && this.asks) {
            this.asks = false;
            this._card.started();
            agree();
        } else {
            return Clutter.EVENT_PROPAGATE;
        }
        return Clutter.EVENT_STOP;
    }

    _painted(view) {
        if (this._actor.peek_stage_views().includes(view)) {
            this._afterPaint.forEach(action => action());
            this._afterPaint.clear();
        }
    }
}
