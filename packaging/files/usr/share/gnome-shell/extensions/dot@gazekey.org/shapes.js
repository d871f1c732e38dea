// The dot, its ring, the smiley and the arrow, in Cairo. The dot's centre is the origin.
import St from 'gi://St';

import {LIGHT} from './look.js';

const BLACK = [0, 0, 0], WHITE = [255, 255, 255];
const NOT_SMILING = [200, 200, 200], SMILING = [255, 204, 0];
const TURN = 2 * Math.PI;
const TAIL = 4, NECK = 9, TIP = 13, SHAFT = 1.4, HEAD = 3.5, EDGE = 0.35;
const ARROW = [[TAIL, -SHAFT], [NECK, -SHAFT], [NECK, -HEAD], [TIP, 0], [NECK, HEAD], [NECK, SHAFT], [TAIL, SHAFT]];

// A square that reaches this many units from its middle.
export function drawing(unit, reach, paint) {
    const side = 2 * Math.ceil(reach * unit);
    const area = new St.DrawingArea({width: side, height: side});
    area.connect('repaint', () => {
        const cairo = area.get_context();
        cairo.translate(...area.get_surface_size().map(length => length / 2));
        cairo.scale(unit, unit);
        paint(cairo);
        cairo.$dispose();
    });
    return area;
}

export function dot(cairo) {
    disc(cairo, 1.3, BLACK);
    disc(cairo, 0.5, WHITE);
}

export function ring(cairo, progress) {
    cairo.setLineWidth(0.4);
    for (const [share, opacity] of [[1, 0.2], [progress, 1]]) {
        cairo.setSourceRGBA(0, 0, 0, opacity);
        cairo.arc(0, 0, 2.2, -TURN / 4, TURN * (share - 1 / 4));
        cairo.stroke();
    }
}

export function smiley(cairo, share, nose = WHITE) {
    disc(cairo, 2.9, BLACK);
    disc(cairo, 2.65, NOT_SMILING.map((level, channel) => level + share * (SMILING[channel] - level)));
    disc(cairo, 0.4, BLACK, -1.1, -1.1);
    disc(cairo, 0.4, BLACK, 1.1, -1.1);
    cairo.setLineWidth(0.32);
    cairo.arc(0, 0, 1.8, TURN / 4 - 1, TURN / 4 + 1);
    cairo.stroke();
    disc(cairo, 0.64, BLACK);
    disc(cairo, 0.5, nose);
}

export function arrow(cairo, x, y, share) {
    const outline = () => {
        ARROW.forEach(corner => cairo.lineTo(...corner));
        cairo.closePath();
    };
    cairo.rotate(Math.atan2(-y, x));
    outline();
    cairo.clip();
    use(cairo, BLACK);
    cairo.paint();
    use(cairo, LIGHT);
    cairo.rectangle(TAIL, -HEAD, share * (TIP - TAIL), 2 * HEAD);
    cairo.fill();
    use(cairo, BLACK);
    cairo.setLineWidth(2 * EDGE); // half of it is clipped
    outline();
    cairo.stroke();
}

function disc(cairo, radius, colour, x = 0, y = 0) {
    use(cairo, colour);
    cairo.arc(x, y, radius, 0, TURN);
    cairo.fill();
}

function use(cairo, colour) {
    cairo.setSourceRGB(...colour.map(level => level / 255));
}
