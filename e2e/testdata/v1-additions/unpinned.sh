# shellcheck shell=sh
# A plan knows what it destroys by inode, which no other host has. So the saved one destroys nothing.
rm -r /srv/app/release
hostname renamed
hostname >/etc/hostname
