// The dot, and all that moves with it.
import {arrow, dot, drawing, ring, smiley} from './shapes.js';

const REACH = 14;

export class Mark {
    constructor(unit) {
        this._shown = {progress: null, smile: -1, guide: [0, 0, 0]};
        this.actor = drawing(unit, REACH, cairo => this._paint(cairo));
        this.actor.set({x: -this.actor.width / 2, y: -this.actor.height / 2, opacity: 0});
    }

    moveTo(x, y) {
        this.actor.set({translation_x: Math.round(x), translation_y: Math.round(y), opacity: 255});
    }

    show(change) {
        Object.assign(this._shown, change);
        this.actor.queue_repaint();
    }

    _paint(cairo) {
        const {progress, smile, guide: [x, y, share]} = this._shown;
        if (smile >= 0) {
            smiley(cairo, smile);
        } else {
            dot(cairo);
            if (progress !== null)
                ring(cairo, progress);
        }
        if (x || y)
            arrow(cairo, x, y, share);
    }
}
