<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wuzi-log">
    <comment>Signed Wuzi game</comment>
    <comment xml:lang="zh_CN">Wuzi 签名棋谱</comment>
    <icon name="wuzi"/>
    <glob pattern="*.wuzi"/>
  </mime-type>
  <mime-type type="application/x-piskvork-game">
    <comment>Piskvork game</comment>
    <comment xml:lang="zh_CN">Piskvork 棋谱</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.psq"/>
  </mime-type>
  <!-- By content alone: most files named *.lib are something else. -->
  <mime-type type="application/x-renlib">
    <comment>RenLib library</comment>
    <comment xml:lang="zh_CN">RenLib 棋谱库</comment>
    <magic><match type="string" offset="1" value="RenLib"/></magic>
  </mime-type>
  <mime-type type="application/x-renju-database">
    <comment>Renju game database</comment>
    <comment xml:lang="zh_CN">连珠对局数据库</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.rif"/>
  </mime-type>
</mime-info>
