import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

const DISPLAY_CONFIG = ['org.gnome.Mutter.DisplayConfig', '/org/gnome/Mutter/DisplayConfig', 'org.gnome.Mutter.DisplayConfig'];
const CAMERAS = '/sys/class/video4linux';
const PANEL = /^(eDP|LVDS|DSI)/;
const USUAL_DIAGONAL_MM = 356;

// A built-in camera sits on the laptop's panel; any other is taken to be on another monitor, the primary if it can.
export async function camerasMonitor(cancellable) {
    const resources = await Gio.DBus.session.call(...DISPLAY_CONFIG, 'GetResources', null, null,
        Gio.DBusCallFlags.NONE, -1, cancellable);
    const manager = global.backend.get_monitor_manager();
    const outputs = resources.recursiveUnpack()[2]
        .map(([, , , , name, , , facts]) => ({name, facts, index: manager.get_monitor_for_connector(name)}))
        .filter(({index}) => index >= 0);
    const isBuiltIn = !hasPluggedInCamera();
    const fitting = outputs.filter(({name}) => PANEL.test(name) === isBuiltIn);
    const choice = fitting.length ? fitting : outputs;
    const output = choice.find(({index}) => index === Main.layoutManager.primaryIndex) ?? choice[0];
    const {x, y, width, height} = Main.layoutManager.monitors[output.index];
    return {x, y, width, height, mmPerPixel: diagonalMm(output.facts) / Math.hypot(width, height)};
}

// Some monitors report no size, or a wild one.
function diagonalMm({'width-mm': width, 'height-mm': height}) {
    const diagonal = Math.hypot(width, height);
    return diagonal >= 180 && diagonal <= 1800 ? diagonal : USUAL_DIAGONAL_MM;
}

function hasPluggedInCamera() {
    if (!GLib.file_test(CAMERAS, GLib.FileTest.IS_DIR))
        return false;
    const nodes = [...Gio.File.new_for_path(CAMERAS).enumerate_children('standard::name', 0, null)];
    return nodes.map(node => `${CAMERAS}/${node.get_name()}/device/../removable`) // of the USB device, if it is one
        .filter(path => GLib.file_test(path, GLib.FileTest.EXISTS))
        .some(path => new TextDecoder().decode(GLib.file_get_contents(path)[1]).trim() !== 'fixed');
}
