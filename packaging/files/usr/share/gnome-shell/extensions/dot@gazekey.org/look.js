// The look of gazekey's own window. Lengths are in hundredths of the monitor's shorter side.
import Clutter from 'gi://Clutter';
import Pango from 'gi://Pango';
import St from 'gi://St';

export const DARK = [16, 17, 20];
export const GREY = [128, 128, 128];
export const CARD = [28, 30, 35];
export const LIGHT = [240, 240, 240];
export const MUTED = [164, 168, 178];
export const ADVICE = [138, 180, 248];
export const GREEN = [52, 199, 89];
export const AMBER = [255, 159, 10];
export const MARGIN = 3; // from the monitor's edge to the dot's farthest centre

export const unitOf = monitor => Math.min(monitor.width, monitor.height) / 100;

// For a style, whose pixels the shell scales again.
export const pixels = length => `${Math.round(length / St.ThemeContext.get_for_stage(global.stage).scale_factor)}px`;

export function label(size, colour, properties = {}) {
    const made = new St.Label({style: `font-size: ${pixels(size)}; color: rgb(${colour}); text-align: center`, ...properties});
    made.clutter_text.set({line_wrap: true, ellipsize: Pango.EllipsizeMode.NONE, x_align: Clutter.ActorAlign.CENTER});
    return made;
}

export function card(unit, properties) {
    return new St.BoxLayout({
        style: `background-color: rgb(${CARD}); border-radius: ${pixels(3.6 * unit)}; ` +
            `padding: ${pixels(4 * unit)}; spacing: ${pixels(1.5 * unit)}`,
        ...properties,
    });
}

// An actor over the whole monitor.
export function layer({x, y, width, height}, properties = {}) {
    return new St.Widget({x, y, width, height, ...properties});
}

// Not by a layout manager, which would measure wrapped text for the whole monitor's width.
export function addCentred(parent, child, axis) {
    parent.add_child(child);
    child.add_constraint(new Clutter.AlignConstraint({source: parent, align_axis: axis, factor: 0.5}));
}
